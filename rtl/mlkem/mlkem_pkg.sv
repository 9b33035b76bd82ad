// What the core's units say to each other. docs/engines/mlkem.md describes the design.
package mlkem_pkg;
  import port_pkg::*;

  // In the order of the opcodes.
  typedef enum logic [1:0] {
    Keygen,
    Encaps,
    Decaps,
    DecapsSeed
  } operation_e;

  // An operation is one or more of these. Each begins when the one before has wholly ended.
  typedef enum logic [1:0] {
    Expand,
    Decrypt,
    Encrypt
  } phase_e;

  // Into a vector. A parameter set is known by its last index, which is the rank k less one.
  typedef logic [1:0] index_t;

  // The byte strings in the store. A vector has a region for each of its polynomials.

  typedef logic [4:0] region_t;
  localparam int Regions = 32;

  localparam region_t VectorS = 0;
  localparam region_t VectorT = 4;
  localparam region_t VectorU = 8;
  localparam region_t VectorNoise = 12;  // for s or y
  localparam region_t RowNoise = 16;  // for t or u
  localparam region_t LastNoise = 20;  // for v
  localparam region_t PolynomialV = 21;
  localparam region_t SeedD = 22;
  localparam region_t SeedZ = 23;
  localparam region_t Rho = 24;
  localparam region_t Coins = 25;  // the seed of the noise
  localparam region_t Message = 26;
  localparam region_t KeyHash = 27;
  localparam region_t StoredHash = 28;
  localparam region_t SharedSecret = 29;
  localparam region_t RejectionSecret = 30;

  function automatic region_t element(region_t vector, index_t index);
    return vector | region_t'(index);
  endfunction

  function automatic logic is_noise(region_t region);
    return region inside {[VectorNoise : LastNoise]};
  endfunction

  // Every region is 256 fields of this many bits.
  typedef logic [3:0] field_bits_t;

  function automatic field_bits_t field_bits(region_t region, phase_e phase, index_t last);
    logic smallest = last == 1, largest = last == 3;
    if (region < VectorU) return 12;
    if (region < VectorNoise) return largest ? 11 : 10;
    if (region < RowNoise) return smallest ? 6 : 4;
    if (region < LastNoise) return smallest && phase == Expand ? 6 : 4;
    if (region == LastNoise) return 4;
    if (region == PolynomialV) return largest ? 5 : 4;
    return 1;
  endfunction

  // The store's ports, from the highest priority down. Each moves one region after each `start`.

  localparam int DecoderReads = 0, AbsorberReads = 1, MultiplierReads = 2, SenderReads = 3;
  localparam int EncoderWrites = 0, SqueezerWrites = 1, ReceiverWrites = 2;
  localparam int Readers = 4, Writers = 3;

  typedef struct packed {
    logic    start;
    region_t region;
  } transfer_t;

  typedef struct packed {
    logic  valid;
    logic  last;
    word_t word;
  } fetched_t;

  typedef struct packed {
    logic  valid;
    word_t word;
  } offer_t;

  // The polynomials in use: the transformed vector, and two sums, so that one can leave while the
  // next is made.

  typedef struct packed {
    logic   is_sum;
    index_t index;
  } slot_t;

  function automatic slot_t vector_slot(index_t index);
    return '{1'b0, index};
  endfunction

  function automatic slot_t sum_slot(logic sum);
    return '{1'b1, index_t'(sum)};
  endfunction

  typedef enum logic [1:0] {
    Empty,
    Filling,
    Seeded,   // with a term that is not a product
    Full
  } sum_state_e;

  // A unit's program is a list of steps. A step is a job for each column of each of its rows.

  typedef struct packed {
    logic [3:0] step;
    index_t     row;
    index_t     column;
  } cursor_t;

  typedef struct packed {
    logic   stop;
    logic   skip;         // this one job
    index_t last_row;
    index_t last_column;
  } loop_t;

  localparam loop_t Once = '0;
  localparam loop_t Stop = '{stop: 1'b1, default: '0};

  function automatic loop_t grid(index_t last_row, index_t last_column);
    return '{stop: 1'b0, skip: 1'b0, last_row: last_row, last_column: last_column};
  endfunction

  function automatic loop_t rows(index_t last_row);
    return grid(last_row, 0);
  endfunction

  function automatic loop_t only_if(logic condition, loop_t loop);
    loop.skip = !condition;
    return loop;
  endfunction

endpackage
