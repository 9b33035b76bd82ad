// What the state machines' sequencers tell their datapaths, and the registers that they share.
//
// A move or an order depends on nothing but the instruction, the parameter set and the cycle.
// Whatever depends on the memory's words is in a datapath, or in an update.
package ntru_units_pkg;

  import port_pkg::*;
  import ntru_pkg::*;

  // The side units' four general registers, and what each unit calls them.
  typedef word_t [3:0] registers_t;
  typedef logic [1:0] register_t;
  typedef logic [3:0] register_set_t;

  localparam register_t Fetched = 3;  // shows a word in the cycle in which it arrives
  localparam register_t Pivot = 0, Row = Fetched;  // the inverter
  localparam register_t Trits = 0, Wide = 1, Output = 2;  // the converter
  localparam register_t Chunk = 0, Previous = 1, Current = 2, Sum = Fetched;  // the product mod 3

  localparam int ControlBits = 48;  // the sorter's need, which is the greatest, and one to spare
  typedef logic [ControlBits-1:0] control_t;

  // A side unit's sequencer is a function from its control registers, which start at zero, to this
  // and an order. The move happens whole, or, while the multiplier has the bus, not at all.
  typedef struct packed {
    access_t   access;
    register_t target;   // that a read fills
    logic      done;
    control_t  control;
  } move_t;

  // What a side unit's datapath makes of an order. With no order, which is all zeros, it is zero.
  typedef struct packed {
    register_set_t changes;
    registers_t    registers;
    word_t         write_data;
  } update_t;

  typedef struct packed {
    logic       active;
    logic       multiplies;   // otherwise the window fills and the sums drain
    logic       writes;
    logic       b_is_packed;
    logic       is_residual;
    logic       a_arrives;
    logic       b_arrives;
    logic [1:0] entering;     // the field of a's word that slides into the window
    logic       first_word;   // of the result
    logic       last_word;
  } multiplier_order_t;

  typedef enum logic [3:0] {
    ReadOperand,
    StartG,
    StartF,
    StartV,
    StartR,
    ReadPivot,
    ReadRow,
    Step,  // all of the batch but its last, which is taken on the way to memory
    WritePivot,
    WriteRow,
    Rehearse
  } inverter_phase_e;

  typedef struct packed {
    logic            active;
    logic            binary;
    inverter_phase_e phase;
    logic [1:0]      beat;       // the step of the batch
    logic            last_beat;
    logic            on_f;       // the words are f's and g's, not v's and r's
    logic            at_bottom;  // they hold the constant term
    logic            at_top;     // they hold coefficient n - 1
    logic            last_word;  // of this sweep
  } inverter_order_t;

  // What goes down the sorter's chain beside a word.
  typedef struct packed {
    logic [2:0] meets;       // in each layer: it is the later word of a pair
    logic       descending;
  } tag_t;

  typedef struct packed {
    logic shifts;
    logic is_infinite;   // the word that enters lies past the end
    logic within_words;  // this pass also orders the two keys of each word
    tag_t tag;
  } sorter_order_t;

  // The words that the sorter's chain holds: 2^l in layer l, and a pipeline register after it.
  function automatic int sorter_delay(int layers);
    return 2 ** layers - 1 + layers;
  endfunction

  typedef struct packed {
    logic       starts;  // the word with coefficient n - 1 has been fetched
    logic       takes;   // a group enters the pipeline
    logic       emits;   // the one before it leaves
    logic       last;    // and is the last
    logic [2:0] place;   // in its packed word, of the group that enters
  } converter_order_t;

  function automatic logic is_lift(operation_e operation);
    return operation inside {AddLift, SubtractLift};
  endfunction

  function automatic logic reads_packed(operation_e operation);
    return is_lift(operation) || operation inside {Orient, Scale, ReducePacked};
  endfunction

  function automatic logic writes_wide(operation_e operation);
    return is_lift(operation) || operation inside {Scale, ReduceWide};
  endfunction

  typedef struct packed {
    register_set_t clears;
    logic          packs;       // four coefficients of a join the chunk
    logic          folds;       // the chunk becomes the power of x that folds the product
    logic          multiplies;
    logic          writes;
  } mod3_multiplier_order_t;

  typedef struct packed {
    inverter_order_t        inverter;
    sorter_order_t          sorter;
    converter_order_t       converter;
    mod3_multiplier_order_t mod3_multiplier;
  } orders_t;

endpackage
