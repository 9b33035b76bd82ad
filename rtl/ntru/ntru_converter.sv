// The passes between packed and wide polynomials, four coefficients at a time: sampling, reduction
// mod Phi, HRSS's lift, and decryption's checks. docs/ntru-commands.md defines each.
module ntru_converter
  import port_pkg::*;
  import ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,  // the move happens

    input logic         active_i,
    input instruction_t job_i,
    input set_t         set_i,
    input control_t     control_i,
    input registers_t   registers_i,
    output move_t move_o
);

  typedef enum logic [2:0] {
    ReadLast,
    KeepLast,
    ReadPacked,
    ReadWide,
    ReadSecond,  // four keys fill two words
    Emit
  } phase_e;

  typedef struct packed {
    logic [7:0]   spare;
    logic [10:0]  tally;     // two's complement: of neighbours' products, or of coefficients
    logic [9:0]   count;     // of coefficients that are not zero, or for Check not ternary
    trit_t        sum;       // of the output so far; in a lift, of the quotient by x - 1
    trit_t        previous;  // the trit before this group
    coefficient_t last;      // the input's coefficient n - 1, which reduction mod Phi subtracts
    logic [7:0]   group;
    phase_e       phase;
  } state_t;

  // What a pass leaves for later ones.
  typedef struct packed {
    logic  anticorrelated;
    logic  wrong_weight;
    trit_t sum;
  } findings_t;

  localparam logic [1:0] Trits = 0, Wide = 1, Second = 2, Output = 3;

  state_t now, next;
  findings_t findings_q;
  operation_e operation;
  assign now = control_i;
  assign operation = job_i.operation;

  logic hrss, lifts, reads_packed, reads_wide, writes_wide, last_group;
  assign hrss = set_i.weight == '0;
  assign lifts = operation inside {AddLift, SubtractLift};
  assign reads_packed = lifts || operation inside {Orient, Scale, ReducePacked};
  assign reads_wide = lifts || !reads_packed;
  assign writes_wide = lifts || operation inside {Scale, ReduceWide};
  assign last_group = now.group == set_i.n[9:2];

  function automatic phase_e first_phase(logic starts_packed_word);
    if (reads_packed && starts_packed_word) return ReadPacked;
    return reads_wide ? ReadWide : Emit;
  endfunction

  // Adding this multiple of Phi makes m divisible by x - 1.
  trit_t excess;
  assign excess = negate_trit(multiply_trit(mod_3(coefficient_t'(set_i.n)), findings_q.sum));

  trit_t [3:0] trits_in, trits_out;
  wide_t wide_in, wide_out;
  logic [127:0] keys;
  state_t emitted;

  always_comb begin
    emitted = now;
    {trits_in, wide_in, keys, trits_out, wide_out} = '0;
    if (active_i) begin
      trits_in = registers_i[Trits][8*now.group[2:0]+:8];
      wide_in  = registers_i[Wide];
      keys     = {registers_i[Second], registers_i[Wide]};
      for (int i = 0; i < 4; i++) begin
        automatic trit_t in = trits_in[i];
        automatic trit_t out = '0;
        automatic trit_t quotient = add_trit(emitted.sum, negate_trit(add_trit(in, excess)));
        automatic coefficient_t wide = coefficient_t'(wide_in[i]);
        automatic coefficient_t reduced = mod_q(wide - now.last, set_i.q_bits);
        automatic coefficient_t lift = hrss ? widen(emitted.sum) - widen(quotient) : widen(in);
        automatic coefficient_t g = hrss ? widen(emitted.previous) - widen(in) : widen(in);

        unique case (operation)
          Sample:       out = mod_3(coefficient_t'(wide[7:0]));
          Orient:       out = findings_q.anticorrelated && i % 2 == 0 ? negate_trit(in) : in;
          Untag:        out = keys[32*i+:2];
          Parity:       out = trit_t'(reduced[0]);
          ReducePacked: out = add_trit(in, negate_trit(trit_t'(now.last)));
          Check:        out = {reduced == mod_q('1, set_i.q_bits), reduced == coefficient_t'(1)};
          Scale:        wide = g + (g << 1);
          AddLift:      wide = wide + lift;
          SubtractLift: wide = wide - lift;
          default:      wide = reduced;
        endcase
        trits_out[i] = last_group ? '0 : out;
        wide_out[i]  = last_group && i != 0 ? '0 : 16'(mod_q(wide, set_i.q_bits));

        if (!last_group) begin
          automatic trit_t term = operation == Sample ? multiply_trit(emitted.previous, out) : out;
          automatic logic counts = operation == Check ? out == '0 && reduced != '0 : out != '0;
          emitted.tally += 11'(widen(term));
          emitted.count += 10'(counts);
          emitted.sum      = lifts ? quotient : add_trit(emitted.sum, out);
          emitted.previous = operation == Sample ? out : in;
        end
      end
      // Coefficient n - 1 of r is always zero, so its place holds the verdict.
      if (operation == Check && last_group) begin
        trits_out[0] = trit_t'(now.count != '0 || findings_q.wrong_weight);
      end
    end
  end

  index_t wide_word;
  assign wide_word = operation == Untag ? index_t'({now.group, now.phase == ReadSecond})
                                        : index_t'(now.group);

  always_comb begin
    next   = now;
    move_o = '0;
    if (active_i) begin
      move_o.registers = registers_i;
      move_o.target = Wide;
      unique case (now.phase)
        ReadLast: begin
          move_o.access = read(at(job_i.a, reads_packed ? set_i.n >> 5 : set_i.n >> 2));
          next.phase = KeepLast;
        end
        KeepLast: begin
          next.last = reads_packed ? coefficient_t'(registers_i[Wide][8*set_i.n[4:2]+:2])
                                   : coefficient_t'(registers_i[Wide]);
          next.phase = first_phase(1'b1);
        end
        ReadPacked: begin
          move_o.access = read(at(job_i.a, index_t'(now.group[7:3])));
          move_o.target = Trits;
          next.phase = first_phase(1'b0);
        end
        ReadWide, ReadSecond: begin
          move_o.access = read(at(lifts ? job_i.b : job_i.a, wide_word));
          if (now.phase == ReadSecond) move_o.target = Second;
          next.phase = operation == Untag && now.phase == ReadWide ? ReadSecond : Emit;
        end
        default: begin
          if (now.group[2:0] == '0) move_o.registers[Output] = '0;
          move_o.registers[Output][8*now.group[2:0]+:8] = trits_out;
          if (writes_wide) begin
            move_o.access = write(at(job_i.to, wide_word), wide_out);
          end else if (last_group || &now.group[2:0]) begin
            move_o.access = write(at(job_i.to, index_t'(now.group[7:3])), move_o.registers[Output]);
          end
          next = emitted;
          next.group = now.group + 1'b1;
          next.phase = first_phase(&now.group[2:0]);
          move_o.done = last_group;
        end
      endcase
      move_o.control = next;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      findings_q <= '0;
    end else if (advance_i && move_o.done && operation inside {Sample, ReducePacked}) begin
      findings_q <= '{
          anticorrelated: now.tally[10],
          wrong_weight: operation == ReducePacked && !hrss &&
                        (now.tally != '0 || now.count != set_i.weight),
          sum: now.sum
      };
    end
  end

  logic unused_alone;
  assign unused_alone = job_i.alone;

endmodule
