// ML-KEM's transform, its inverse and its pointwise product, on one modular multiplier.
//
// A pulse starts each job while the unit is idle, and nothing can stall one. Results replace a.
module transformer
  import kyber_pkg::*;
(
    input logic clk,
    input logic rst,

    input logic     load_a,  // the 256 cycles after the pulse each take a coefficient
    input logic     load_b,
    input residue_t data_in,

    input logic start_ntt,          // 896 cycles
    input logic start_inverse_ntt,  // 896 cycles
    input logic start_multiply,     // 640 cycles
    input logic clear,              // 128 cycles, which zero a and b

    input  logic     read_a,
    output residue_t data_out,
    output logic     data_valid,

    output logic done,      // a pulse, with the last write of a job
    output logic computing
);

  typedef enum logic [2:0] {
    Idle,
    LoadA,
    LoadB,
    Forward,
    Inverse,
    Pointwise,
    Clear,
    Read
  } job_e;

  // The first stage counts, and gives the RAMs a pair of addresses.

  job_e job_q;
  logic [7:0] index_q;  // of the coefficient, the butterfly or the pair
  logic [2:0] pass_q;  // a transform's layer, or one of a pair's five products

  logic is_transform, is_last_index, is_last;
  assign is_transform = job_q inside {Forward, Inverse};
  assign is_last_index = index_q == (job_q inside {LoadA, LoadB, Read} ? 255 : 127);
  assign is_last = is_last_index && pass_q == (is_transform ? 6 : job_q == Pointwise ? 4 : 0);

  always_ff @(posedge clk) begin
    if (rst || job_q == Idle || is_last) begin
      job_q   <= Idle;
      index_q <= '0;
      pass_q  <= '0;
    end else if (job_q == Pointwise && pass_q != 4) begin
      pass_q <= pass_q + 1'b1;
    end else begin
      index_q <= is_last_index ? '0 : index_q + 1'b1;
      pass_q  <= is_transform ? pass_q + 3'(is_last_index) : '0;
    end

    if (!rst && job_q == Idle) begin
      if (load_a) job_q <= LoadA;
      if (load_b) job_q <= LoadB;
      if (start_ntt) job_q <= Forward;
      if (start_inverse_ntt) job_q <= Inverse;
      if (start_multiply) job_q <= Pointwise;
      if (clear) job_q <= Clear;
      if (read_a) job_q <= Read;
    end
  end

  // A pair's addresses differ in the bit `split`, and butterflies that share a zeta form a group.
  logic [2:0] split;
  logic [6:0] group, first_zeta, zeta_index;
  logic [7:0] first_address;
  logic [1:0][7:0] address;
  assign split = job_q == Forward ? 7 - pass_q : job_q == Inverse ? pass_q + 1 : 0;
  assign group = index_q[6:0] >> split;
  assign first_address = index_q + (job_q inside {LoadA, LoadB, Read} ? '0 : 8'(group) << split);
  assign address = {first_address ^ (8'd1 << split), first_address};

  assign first_zeta = 7'd1 << (7 - split);
  assign zeta_index = job_q == Forward ? first_zeta | group :
                      job_q == Inverse ? first_zeta | (~group & (first_zeta - 1'b1))
                                       : {1'b1, index_q[6:1]};

  // The second stage has their data. It computes, and writes to the same addresses.

  job_e late_job_q;
  logic [2:0] late_pass_q;
  logic [1:0][7:0] late_address_q;
  residue_t zeta_q, loaded_q, partial_q, even_q;
  residue_t [1:0] a, b, result;
  residue_t left, right, product;

  always_ff @(posedge clk) begin
    late_job_q     <= rst ? Idle : job_q;
    done           <= !rst && job_q != Idle && is_last;
    late_pass_q    <= pass_q;
    late_address_q <= address;
    loaded_q       <= data_in;
    // Every other pair is taken modulo x^2 + zeta, and not x^2 - zeta.
    zeta_q <= job_q == Pointwise && index_q[0] ? 12'(Q) - Zetas[zeta_index] : Zetas[zeta_index];
    partial_q      <= late_job_q == Pointwise ? product : '0;
    if (late_pass_q == 2) even_q <= add(partial_q, product);
    if (late_job_q == Clear) even_q <= '0;
  end

  // (a0 + a1 x)(b0 + b1 x) is a1 b1 zeta + a0 b0, and a0 b1 + a1 b0 times x.
  always_comb begin
    {left, right} = {late_job_q == Inverse ? subtract(a[1], a[0]) : a[1], zeta_q};
    if (late_job_q == Pointwise) begin
      case (late_pass_q)
        0: {left, right} = {a[1], b[1]};
        1: {left, right} = {partial_q, zeta_q};
        2: {left, right} = {a[0], b[0]};
        3: {left, right} = {a[0], b[1]};
        default: {left, right} = {a[1], b[0]};
      endcase
    end
  end
  assign product = multiply(left, right);

  // Halving in each of the inverse's seven layers does its division by 128.
  always_comb begin
    case (late_job_q)
      LoadA, LoadB: result = {loaded_q, loaded_q};
      Forward: result = {subtract(a[0], product), add(a[0], product)};
      Inverse: result = {halve(product), halve(add(a[0], a[1]))};
      Pointwise: result = {add(partial_q, product), even_q};
      default: result = '0;
    endcase
  end

  logic writes_pair;
  assign computing = late_job_q inside {Forward, Inverse, Pointwise};
  assign writes_pair = late_job_q == Pointwise ? late_pass_q == 4 : computing || late_job_q == Clear;

  polynomial_ram u_a (
      .clk,
      .read_address (address),
      .read_data    (a),
      .write        ({writes_pair, writes_pair || late_job_q == LoadA}),
      .write_address(late_address_q),
      .write_data   (result)
  );

  polynomial_ram u_b (
      .clk,
      .read_address (address),
      .read_data    (b),
      .write        ({late_job_q == Clear, late_job_q inside {LoadB, Clear}}),
      .write_address(late_address_q),
      .write_data   (result)
  );

  assign data_valid = late_job_q == Read;
  assign data_out = a[0];

endmodule
