// Joins the control and the datapath to the 64-bit RAMs: a is the shell's X, and b its Y.
module compact_multiplier
  import port_pkg::word_t;
  import montgomery_pkg::*;
  import compact_pkg::*;
#(
    parameter int W = 8,
    parameter bit Pipelined = 1,
    parameter int IndexBits = 7
) (
    input logic  clk_i,
    input logic  rst_ni,
    input logic  run_i,
    input size_t bits_i,
    input mode_t mode_i,

    output logic  [IndexBits-1:0] x_address_o,
    output logic  [IndexBits-1:0] y_address_o,
    output logic  [IndexBits-1:0] m_address_o,
    input  word_t                 x_i,
    input  word_t                 y_i,
    input  word_t                 m_i,

    output word_t product_o,
    output logic  product_carry_o,
    output logic  product_valid_o,

    input  logic wipe_i,
    output logic dirty_o,
    output logic kernel_busy_o
);

  localparam int Lanes = 64 / W;
  localparam int LaneBits = $clog2(Lanes);
  localparam int DigitBits = $clog2(W);
  localparam int CountBits = IndexBits + LaneBits;

  typedef logic [W-1:0] digit_t;
  typedef logic [LaneBits-1:0] lane_t;
  typedef logic [CountBits-1:0] count_t;

  function automatic digit_t pick(word_t word, lane_t lane);
    return digit_t'(word >> {lane, DigitBits'(0)});
  endfunction

  stage_e stage;
  count_t last_q, column, row, next_column, next_row;
  logic cyclic, pairs, sweeping, at_top;
  assign cyclic = is_cyclic(mode_i);
  assign pairs = Pipelined && cyclic;
  assign sweeping = wipe_i && dirty_o;

  always_ff @(posedge clk_i) last_q <= count_t'((bits_i - 1'b1) >> DigitBits);

  compact_control #(
      .W        (W),
      .Pipelined(Pipelined),
      .CountBits(CountBits)
  ) u_control (
      .clk_i,
      .run_i,
      .sweep_i      (sweeping),
      .pairs_i      (pairs),
      .last_i       (last_q),
      .stage_o      (stage),
      .column_o     (column),
      .row_o        (row),
      .next_column_o(next_column),
      .next_row_o   (next_row),
      .at_top_o     (at_top)
  );

  assign x_address_o = IndexBits'(next_column >> LaneBits);
  assign y_address_o = IndexBits'(next_row >> LaneBits);
  assign m_address_o = cyclic ? '0 : x_address_o;

  // A polynomial modulus is stored without its top term, and of x^N - 1 only the -1 is read.
  digit_t stored_m, top_term;
  logic has_top_term;
  lane_t lane;
  assign lane = lane_t'(column);
  assign stored_m = at_top || (cyclic && column != '0) ? '0 : pick(m_i, lane);
  assign has_top_term = mode_i != ModePrime &&
                        (DigitBits'(bits_i) == '0 ? at_top : column == last_q);
  assign top_term = digit_t'(has_top_term) << DigitBits'(bits_i);

  digit_t a, b, c, m, minus_one;
  assign a = pick(x_i, lane);
  assign b = pick(y_i, lane_t'(row));
  assign c = row == '0 ? '0 : pick(product_o, lane);
  assign m = stored_m | top_term;
  assign minus_one = pick(m_i, '0);

  // What leaves the datapath, and the stage and column that it belongs to.
  digit_t word, held;
  stage_e word_stage;
  count_t word_column;

  if (Pipelined) begin : g_pipeline
    compact_pipeline #(
        .W        (W),
        .CountBits(CountBits)
    ) u_datapath (
        .clk_i,
        .run_i,
        .mode_i,
        .stage_i       (stage),
        .column_i      (column),
        .at_top_i      (at_top),
        .inverse_step_i(DigitBits'(row)),
        .a_i           (a),
        .b_i           (b),
        .c_i           (c),
        .m_i           (m),
        .odd_a_i       (pick(x_i, lane | 1)),
        .odd_c_i       (row == '0 ? '0 : pick(product_o, lane | 1)),
        .minus_one_i   (minus_one),
        .stage_o       (word_stage),
        .column_o      (word_column),
        .word_o        (word),
        .held_o        (held),
        .top_o         (product_carry_o)
    );
  end else begin : g_paper
    assign word_stage = stage;
    assign word_column = column;
    assign held = '0;

    compact_datapath #(
        .W(W)
    ) u_datapath (
        .clk_i,
        .run_i,
        .mode_i,
        .stage_i       (stage),
        .at_top_i      (at_top),
        .inverse_step_i(DigitBits'(row)),
        .a_i           (a),
        .b_i           (b),
        .c_i           (c),
        .m_i           (m),
        .minus_one_i   (minus_one),
        .word_o        (word),
        .top_o         (product_carry_o)
    );
  end

  // Column i is written to c[i - 1]. A pair's second word waits a cycle, and so shares a RAM word
  // with the next pair's first. Pad, Setup and the sweep write c[N], which the last two find zero.
  count_t target;
  digit_t data;
  logic writes_column, writes_pair, clears_last;
  logic [Lanes-1:0] write_lanes;
  assign writes_column = run_i && word_stage == (Pipelined ? Accumulate : Write);
  assign writes_pair = writes_column && pairs && !word_column[0];
  assign clears_last = word_stage == Setup;
  assign target = sweeping ? column : clears_last ? last_q : word_column - 1'b1;
  assign data = writes_column ? word : digit_t'(product_carry_o);

  always_comb begin
    if (sweeping || clears_last) write_lanes = '1;
    else if (writes_pair) write_lanes = Lanes'(2'b11) << (lane_t'(target) & ~lane_t'(1));
    else write_lanes = Lanes'(writes_column || word_stage == Pad) << lane_t'(target);
  end

  compact_accumulator #(
      .W        (W),
      .IndexBits(IndexBits)
  ) u_accumulator (
      .clk_i,
      .write_lanes_i  (write_lanes),
      .write_address_i(IndexBits'(target >> LaneBits)),
      .even_data_i    (writes_pair ? held : data),
      .odd_data_i     (data),
      .read_address_i (x_address_o),
      .read_data_o    (product_o)
  );

  // A reset sets it, because the RAM keeps its words through one.
  always_ff @(posedge clk_i) begin
    if (!rst_ni || run_i) dirty_o <= 1'b1;
    else if (sweeping && column[CountBits-1:LaneBits] == '1) dirty_o <= 1'b0;
  end

  assign product_valid_o = stage == Emit;
  assign kernel_busy_o   = run_i && stage inside {[Setup : Close]};

endmodule
