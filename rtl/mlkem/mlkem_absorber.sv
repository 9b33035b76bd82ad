// Gives the sponge every message that an operation hashes. mlkem_squeezer takes their outputs.
module mlkem_absorber
  import keccak_pkg::*;
  import mlkem_pkg::*;
(
    input  logic       clk_i,
    input  logic       restart_i,
    input  operation_e operation_i,
    input  phase_e     phase_i,
    input  index_t     last_i,
    output logic       finished_o,

    output transfer_t read_o,
    input  fetched_t  fetched_i,
    output logic      take_o,

    output piece_t piece_o,
    output logic   piece_valid_o,
    input  logic   piece_ready_i
);

  // A region, and perhaps then up to two small bytes that end the message.
  typedef struct packed {
    hash_e           hash;
    region_t         region;
    logic            closes;
    logic            endless;
    logic [1:0]      suffix_bytes;
    logic [1:0][3:0] suffix;
  } job_t;

  function automatic job_t part(hash_e hash, region_t region);
    return '{hash: hash, region: region, default: '0};
  endfunction

  function automatic job_t last_part(hash_e hash, region_t region);
    return '{hash: hash, region: region, closes: 1'b1, default: '0};
  endfunction

  function automatic job_t with_byte(job_t job, logic [3:0] value);
    job.suffix_bytes = 1;
    job.suffix[0] = value;
    return job;
  endfunction

  // Noise of six bits a coefficient is longer than a block.
  function automatic job_t noise(region_t region, logic [3:0] nonce);
    job_t job = with_byte(last_part(Shake256, Coins), nonce);
    job.endless = field_bits(region, phase_i, last_i) == 6;
    return job;
  endfunction

  function automatic job_t matrix(index_t row, index_t column);
    return '{Shake128, Rho, 1'b1, 1'b1, 2'd2, {4'(row), 4'(column)}};
  endfunction

  localparam hash_e H = Sha3_256, G = Sha3_512, J = Shake256;

  cursor_t cursor;
  loop_t loop;
  job_t next, job;

  index_t i, j;
  logic [3:0] k;
  logic hashes_key;
  assign {i, j} = {cursor.row, cursor.column};
  assign k = 4'(last_i) + 1'b1;
  assign hashes_key = operation_i inside {Keygen, Encaps};  // Decrypt does it for the others

  always_comb begin
    {loop, next} = {Stop, job_t'(0)};
    case (phase_i)
      Expand:
      case (cursor.step)
        0: {loop, next} = {Once, with_byte(last_part(G, SeedD), k)};
        1: {loop, next} = {grid(last_i, 1), noise(RowNoise, j == 0 ? k + 4'(i) : 4'(i))};
        2: {loop, next} = {grid(last_i, last_i), matrix(i, j)};
        3: if (hashes_key) {loop, next} = {rows(last_i), part(H, element(VectorT, i))};
        4: {loop, next} = {Once, last_part(H, Rho)};
        default: ;
      endcase
      Decrypt:
      case (cursor.step)
        0: {loop, next} = {rows(last_i), part(H, element(VectorT, i))};
        1: {loop, next} = {Once, last_part(H, Rho)};
        2: {loop, next} = {Once, part(J, SeedZ)};
        3: {loop, next} = {rows(last_i), part(J, element(VectorU, i))};
        4: {loop, next} = {Once, last_part(J, PolynomialV)};
        default: ;
      endcase
      default:
      case (cursor.step)
        0: {loop, next} = {only_if(hashes_key, rows(last_i)), part(H, element(VectorT, i))};
        1: {loop, next} = {only_if(hashes_key, Once), last_part(H, Rho)};
        2: {loop, next} = {Once, part(G, Message)};
        3: {loop, next} = {Once, last_part(G, KeyHash)};
        4: {loop, next} = {rows(last_i), noise(VectorNoise, 4'(i))};
        5: {loop, next} = {Once, noise(LastNoise, k << 1)};
        6: {loop, next} = {rows(last_i), noise(RowNoise, k + 4'(i))};
        7: {loop, next} = {grid(last_i, last_i), matrix(j, i)};
        default: ;
      endcase
    endcase
  end

  logic closing_q, region_ends, done, unused_busy;
  assign take_o = fetched_i.valid && piece_ready_i;
  assign region_ends = take_o && fetched_i.last;
  assign done = closing_q ? piece_ready_i : region_ends && !job.closes;

  always_ff @(posedge clk_i) begin
    if (restart_i || done) closing_q <= 1'b0;
    else if (region_ends) closing_q <= 1'b1;
  end

  assign read_o.region = job.region;
  assign piece_valid_o = fetched_i.valid || closing_q;
  assign piece_o = '{
          hash: job.hash,
          last: closing_q,
          last_bytes: 3'(job.suffix_bytes),
          endless: job.endless,
          bytes: closing_q ? lane_t'({8'(job.suffix[1]), 8'(job.suffix[0])}) : fetched_i.word
      };

  mlkem_sequencer #(
      .job_t(job_t)
  ) u_sequencer (
      .clk_i,
      .restart_i,
      .cursor_o(cursor),
      .loop_i  (loop),
      .job_i   (next),
      .job_o   (job),
      .start_o (read_o.start),
      .busy_o  (unused_busy),
      .done_i  (done),
      .finished_o
  );

endmodule
