// Walks through a pass, a term in each cycle, and goes straight on to the next pass.
//
// Column k of a product has the terms x[i] y[j] with i + j = k. A square has only those with
// i <= j. The top column has none, and takes a cycle to bring out the carry.
module wide_walker
  import wide_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    output logic     ready_o,
    input  pass_e    pass_i,
    input  owner_t   owner_i,
    input  sources_t sources_i,
    input  choice_t  choice_i,
    input  index_t   last_digit_i,

    output term_t   term_o,
    output places_t places_o,
    output weight_t weight_o
);

  pass_e pass_q;
  owner_t owner_q;
  sources_t sources_q;
  choice_t choice_q;
  index_t last_digit_q, digit_q, i_q, j_q;  // In a linear pass, i counts a column's terms.
  logic square_q, high_q, starts_pass_q, starts_column_q;

  logic busy, linear, in_last_digit, is_empty, ends_column;
  assign busy = pass_q != NoPass;
  assign linear = is_linear(pass_q);
  assign in_last_digit = busy && digit_q == last_digit_q;
  assign is_empty = !linear && high_q && in_last_digit;

  always_comb begin
    if (linear) ends_column = i_q == index_t'(sources_q.last_term);
    else if (square_q) ends_column = is_empty || j_q == i_q || j_q == i_q + 1'b1;
    else ends_column = is_empty || j_q == '0 || i_q == last_digit_q;
  end

  assign ready_o = !busy || (term_o.ends_half && (high_q || pass_q == QuotientPass));

  assign term_o = '{
          pass: pass_q,
          owner: owner_q,
          high: high_q,
          digit: digit_q,
          in_last_digit: in_last_digit,
          starts_pass: starts_pass_q,
          starts_column: starts_column_q,
          ends_column: busy && ends_column,
          ends_half: ends_column && in_last_digit,
          is_result: high_q && pass_q != ProductPass,
          doubled: square_q && i_q != j_q
      };

  // A select reads every entry. The secret index decides only what each is multiplied by.

  slot_t offset;
  assign offset = pass_q == SelectPass ? slot_t'({i_q, 1'b0}) : '0;
  assign places_o = '{
          x_slot: sources_q.a + offset,
          y_slot: sources_q.b + offset,
          x_digit: linear ? digit_q : i_q,
          y_digit: linear ? digit_q : j_q
      };

  always_comb begin
    if (pass_q == SelectPass) begin
      weight_o.counts = choice_q.in_table && (choice_q.index & ~slot_t'(1)) == offset;
      weight_o.takes_second = choice_q.index[0];
    end else begin
      weight_o.counts = busy && !is_empty;
      weight_o.takes_second = linear && i_q[0];
    end
  end

  // A reduction leaves out all but the last two of the lower columns.
  index_t first_digit;
  logic is_first_pass;
  assign first_digit = pass_i == ReductionPass && last_digit_i != '0 ? last_digit_i - 1'b1 : '0;
  assign is_first_pass = pass_i == ProductPass || is_linear(pass_i);

  // The column that follows this one.
  index_t next_digit;
  logic next_high;
  assign next_digit = in_last_digit ? '0 : digit_q + 1'b1;
  assign next_high = high_q || in_last_digit;

  always_ff @(posedge clk_i) begin
    starts_pass_q <= ready_o;
    starts_column_q <= ready_o || ends_column;
    if (clear_i || (ready_o && pass_i == NoPass)) begin
      pass_q <= NoPass;
      {owner_q, sources_q, choice_q, last_digit_q, digit_q, i_q, j_q, square_q, high_q} <= '0;
      {starts_pass_q, starts_column_q} <= '0;
    end else if (ready_o) begin
      pass_q       <= pass_i;
      owner_q      <= owner_i;
      sources_q    <= is_first_pass ? sources_i : '0;
      choice_q     <= choice_i;
      last_digit_q <= last_digit_i;
      square_q     <= pass_i == ProductPass && sources_i.a == sources_i.b;
      high_q       <= is_linear(pass_i);
      digit_q      <= first_digit;
      i_q          <= '0;
      j_q          <= first_digit;
    end else if (ends_column) begin
      high_q  <= next_high;
      digit_q <= next_digit;
      i_q     <= next_high && !linear ? next_digit + 1'b1 : '0;
      j_q     <= next_high ? last_digit_q : next_digit;
    end else begin
      i_q <= i_q + 1'b1;
      j_q <= j_q - 1'b1;
    end
  end

endmodule
