// The converter's arithmetic on a group of four coefficients, in three stages:
//
//   take    works on the packed operand, and keeps the wide one
//   emit    works on the wide operand, and gives the result
//   tally   sums up a sampled or reduced polynomial, for the passes that follow
module ntru_converter_datapath
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input set_t             set_i,
    input operation_e       operation_i,
    input converter_order_t order_i,

    input  word_t   [2:0] registers_i,
    input  word_t         fetched_i,
    output update_t       update_o
);

  typedef logic signed [3:0] small_t;  // at most 3 times the difference of two trits

  typedef struct packed {
    trit_t        previous;     // the last trit of the input; in a lift, of the quotient by x - 1
    trit_t [3:0]  trits;        // the result, where that needs no wide arithmetic
    small_t [3:0] subtrahends;  // from the wide operand, in Scale and the lifts
  } taken_t;

  // Of the last Sample or ReducePacked.
  typedef struct packed {
    logic        was_reduced;
    logic [10:0] tally;        // two's complement: of neighbours' products, or of coefficients
    logic [9:0]  weight;
    trit_t       sum;
  } findings_t;

  taken_t taken_q, taken_d;
  findings_t findings_q;
  coefficient_t last_q;  // the input's coefficient n - 1, which reduction mod Phi subtracts
  trit_t excess_q;  // adding this multiple of Phi makes m divisible by x - 1
  logic stray_q;  // Check has met a coefficient that is not ternary

  logic hrss, divides, widens, tallies;
  assign hrss = set_i.weight == '0;
  assign divides = hrss && is_lift(operation_i);
  assign widens = is_lift(operation_i) || operation_i == Scale;
  assign tallies = operation_i inside {Sample, ReducePacked};

  // Take.
  function automatic small_t subtrahend(trit_t previous, trit_t current);
    small_t term = small_t'(widen(current));
    if (hrss) term = small_t'(widen(previous)) - term;
    if (operation_i == Scale) return term - (term << 2);
    return operation_i == AddLift ? -term : term;
  endfunction

  trit_t [3:0] trits_in, tags;
  assign trits_in = registers_i[Trits][8*order_i.place+:8];
  assign tags =
      {fetched_i[33:32], fetched_i[1:0], registers_i[Trits][33:32], registers_i[Trits][1:0]};

  always_comb begin
    taken_d = taken_q;
    if (order_i.takes) begin
      for (int i = 0; i < 4; i++) begin
        automatic trit_t in = trits_in[i];
        automatic trit_t previous = taken_d.previous;
        taken_d.previous = divides ? add_trit(previous, negate_trit(add_trit(in, excess_q))) : in;
        taken_d.subtrahends[i] = subtrahend(previous, taken_d.previous);
        unique case (operation_i)
          Orient:  taken_d.trits[i] = findings_q.tally[10] && i % 2 == 0 ? negate_trit(in) : in;
          Untag:   taken_d.trits[i] = tags[i];
          default: taken_d.trits[i] = add_trit(in, negate_trit(trit_t'(last_q)));
        endcase
      end
    end
  end

  // Emit.
  wide_t wide_in, wide_out;
  trit_t [3:0] trits_out;
  logic strays, wrong_weight;
  assign wide_in = registers_i[Wide];
  assign wrong_weight = findings_q.was_reduced && !hrss &&
                        (findings_q.tally != '0 || findings_q.weight != set_i.weight);

  always_comb begin
    {wide_out, trits_out, strays} = '0;
    if (order_i.emits) begin
      for (int i = 0; i < 4; i++) begin
        automatic coefficient_t minus = widens ? coefficient_t'(taken_q.subtrahends[i]) : last_q;
        automatic coefficient_t wide = mod_q(coefficient_t'(wide_in[i]) - minus, set_i.q_bits);
        automatic trit_t ternary = {wide == mod_q('1, set_i.q_bits), wide == coefficient_t'(1)};
        unique case (operation_i)
          Sample:  trits_out[i] = mod_3(16'(wide_in[i][7:0]));
          Parity:  trits_out[i] = trit_t'(wide[0]);
          Check:   trits_out[i] = ternary;
          default: trits_out[i] = taken_q.trits[i];
        endcase
        strays |= ternary == '0 && wide != '0;
        if (i == 0 || !order_i.last) wide_out[i] = 16'(wide);
      end
      // Coefficient n - 1 of a packed result is always zero, so in r its place holds the verdict.
      if (order_i.last) trits_out = 8'(operation_i == Check && (stray_q || wrong_weight));
    end
  end

  logic [2:0] place_out;
  assign place_out = order_i.place - 1'b1;

  always_comb begin
    update_o = '0;
    if (order_i.takes) begin
      update_o.changes[Wide] = 1'b1;
      if (operation_i != Scale) update_o.registers[Wide] = fetched_i;
    end
    if (order_i.emits) begin
      update_o.changes[Output] = 1'b1;
      if (place_out != '0) update_o.registers[Output] = registers_i[Output];
      update_o.registers[Output][8*place_out+:8] = trits_out;
      update_o.write_data = writes_wide(operation_i) ? wide_out : update_o.registers[Output];
    end
  end

  // Tally.
  trit_t [4:0] emitted_q;  // a group, above the last trit of the one before
  logic tallies_q;

  function automatic findings_t tallied(findings_t findings, trit_t [4:0] trits);
    small_t tally = '0;
    logic [2:0] weight = '0;
    for (int i = 1; i <= 4; i++) begin
      tally += small_t'(widen(findings.was_reduced ? trits[i] :
                                                     multiply_trit(trits[i-1], trits[i])));
      weight += 3'(trits[i] != '0);
      findings.sum = add_trit(findings.sum, trits[i]);
    end
    findings.tally += 11'(tally);
    findings.weight += 10'(weight);
    return findings;
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {taken_q, findings_q, last_q, excess_q, stray_q, emitted_q, tallies_q} <= '0;
    end else if (order_i.starts) begin
      {taken_q, stray_q, emitted_q, tallies_q} <= '0;
      if (tallies) findings_q <= '{was_reduced: operation_i == ReducePacked, default: '0};
      excess_q <= negate_trit(multiply_trit(mod_3(16'(set_i.n)), findings_q.sum));
      last_q <= reads_packed(operation_i) ? coefficient_t'(fetched_i[8*set_i.n[4:2]+:2])
                                          : coefficient_t'(fetched_i);
    end else begin
      taken_q   <= taken_d;
      stray_q   <= stray_q || strays;
      tallies_q <= order_i.emits && tallies;
      if (order_i.emits) emitted_q <= {trits_out, emitted_q[4]};
      if (tallies_q) findings_q <= tallied(findings_q, emitted_q);
    end
  end

endmodule
