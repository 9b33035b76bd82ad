// The two loops: a row for each word b[j], and in it a column for each i from 0 to N.
//
// A RAM that is addressed by next_*_o gives the data of column_o and row_o.
module compact_control
  import compact_pkg::*;
#(
    parameter int W = 8,
    parameter bit Pipelined = 1,
    parameter int CountBits = 10  // enough to number the W-bit words of a RAM
) (
    input logic                 clk_i,
    input logic                 run_i,    // low returns to the start
    input logic                 sweep_i,  // while not running: walks the column over the RAM words
    input logic                 pairs_i,  // two columns in a cycle
    input logic [CountBits-1:0] last_i,   // N - 1

    output stage_e                 stage_o,
    output logic   [CountBits-1:0] column_o,
    output logic   [CountBits-1:0] row_o,
    output logic   [CountBits-1:0] next_column_o,
    output logic   [CountBits-1:0] next_row_o,
    output logic                   at_top_o        // column N, at which column_o may have wrapped
);

  localparam int Lanes = 64 / W;
  localparam int LaneBits = $clog2(Lanes);

  // The pipeline knows the inverse's first bit, and finds its last in Setup.
  localparam int InvertCycles = Pipelined && W > 2 ? W - 2 : W;

  typedef logic [CountBits-1:0] count_t;

  stage_e stage_d;
  logic at_top_d, at_last, ends_column, ends_row;
  assign at_last = column_o == last_i;
  assign ends_column = stage_o == Cancel || stage_o == (Pipelined ? Accumulate : Write);
  assign ends_row = Pipelined ? at_top_o : stage_o == Close;

  // Open and Fetch read c, and are repeated until the pipeline has written what they need. That is
  // so when the column that writes a word is PipelineDelay + 2 cycles ahead of the one that reads
  // it. Between rows it is N cycles ahead, or ceil(N / 2) + 1 in pairs, so only N < 5 must wait.
  localparam logic [1:0] FetchRepeats = Pipelined ? 2'(PipelineDelay) : '0;
  logic [1:0] repeats_q, repeats_d, open_repeats;
  logic [2:0] lead;
  assign lead = pairs_i ? 3'(last_i[1]) + 3'd2 : 3'(last_i[1:0]) + 3'd1;
  assign open_repeats = Pipelined && last_i < 4 ? 2'(3'(PipelineDelay + 2) - lead) : '0;

  always_comb begin
    stage_d = stage_o;
    at_top_d = at_top_o;
    next_column_o = column_o;
    next_row_o = row_o;
    repeats_d = repeats_q == '0 ? '0 : repeats_q - 1'b1;

    unique case (stage_o)
      Invert: begin
        next_row_o = row_o + 1'b1;
        if (row_o[$clog2(W)-1:0] == $clog2(W)'(InvertCycles - 1)) stage_d = Setup;
      end
      Setup: begin
        stage_d = Open;
        next_row_o = '0;
      end
      Open:       if (repeats_q == '0) stage_d = pairs_i ? Cancel : Quotient;
      Quotient:   stage_d = Cancel;
      Cancel:     stage_d = Accumulate;
      Accumulate: stage_d = Pipelined ? Accumulate : Write;
      Write:      stage_d = at_top_o ? Close : Accumulate;
      Pad: begin
        stage_d = Fetch;
        next_column_o = '0;
        repeats_d = FetchRepeats;
      end
      Fetch:      if (repeats_q == '0) stage_d = Emit;
      Emit:       next_column_o = column_o + count_t'(Lanes);
      default:    ;
    endcase

    if (ends_column && !at_top_o) begin
      next_column_o = (column_o | count_t'(pairs_i && !at_last)) + 1'b1;
      at_top_d = at_last || (column_o | count_t'(pairs_i)) == last_i;
    end

    if (ends_row) begin
      at_top_d = 1'b0;
      next_column_o = '0;
      if (row_o != last_i) begin
        stage_d = Open;
        next_row_o = row_o + 1'b1;
        repeats_d = open_repeats;
      end else if (column_o[LaneBits-1:0] == '0) begin
        stage_d   = Fetch;
        repeats_d = FetchRepeats;
      end else begin
        stage_d = Pad;
        next_column_o = column_o + 1'b1;
      end
    end

    if (!run_i) begin
      stage_d = Invert;
      at_top_d = 1'b0;
      next_column_o = sweep_i ? column_o + count_t'(Lanes) : '0;
      next_row_o = '0;
      repeats_d = '0;
    end
  end

  always_ff @(posedge clk_i) begin
    stage_o   <= stage_d;
    at_top_o  <= at_top_d;
    column_o  <= next_column_o;
    row_o     <= next_row_o;
    repeats_q <= repeats_d;
  end

endmodule
