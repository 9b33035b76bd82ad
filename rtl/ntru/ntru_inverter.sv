// Inversion mod (2, Phi) and mod (3, Phi), by a fixed 2n + 1 division steps (Bernstein and Yang).
//
// From f = Phi, g = a, v = 0 and r = 1, each step multiplies v by x, cancels g's constant term
// against f's, and divides g by x; if g was the shorter, it replaces f. r and v follow g and f. After
// t steps v a = x^(t - 1) f. In the end f is 1, and so is x^2n. So v, which is kept modulo x^n - 1,
// is the inverse with nothing reversed or shifted.
//
// A step sweeps memory twice, over v and r and then over f and g, but only as far as v has grown,
// and as far as f and g can still matter. v is at job_i.to; f, g and r at the pages from job_i.b.
module ntru_inverter
  import port_pkg::*;
  import ntru_pkg::*;
(
    input logic         active_i,
    input instruction_t job_i,
    input set_t         set_i,
    input control_t     control_i,
    input registers_t   registers_i,
    output move_t move_o
);

  typedef enum logic [3:0] {
    ReadOperand,
    StartG,
    StartF,
    StartV,
    StartR,
    ReadPivot,
    ReadRow,
    WritePivot,
    WriteRow
  } phase_e;

  typedef struct packed {
    logic [12:0] spare;
    logic [10:0] step;
    logic [11:0] lead;     // f's degree less g's, less one, in two's complement
    logic [4:0]  count;    // words of this sweep that are done
    logic        on_f;     // the sweep over f and g, which goes downwards
    trit_t       g0;       // f's constant term is kept at 1
    trit_t       carry;    // the trit that the shift moves into this word
    trit_t       v_top;    // coefficient n - 1, which the next step moves round to the front
    phase_e      phase;
  } state_t;

  localparam logic [1:0] Pivot = 0, Row = 1;

  state_t now, next;
  assign now = control_i;

  logic binary, replace, last_word;
  logic [4:0] top_word, reach, limit, word;
  logic [5:0] horizon;
  assign binary = job_i.operation == InvertMod2;
  assign replace = !now.lead[11] && now.g0 != '0;
  assign top_word = set_i.n[9:5];
  assign horizon = 6'((now.on_f ? {set_i.n, 1'b0} - now.step : now.step) >> 5);
  assign reach = horizon < 6'(top_word) ? 5'(horizon) : top_word;
  assign limit = now.phase < ReadPivot ? top_word : reach;
  assign word = now.on_f || now.phase < ReadPivot ? limit - now.count : now.count;
  assign last_word = now.count == limit;

  address_t f, g, r, v;
  assign f = at(job_i.b, index_t'(word));
  assign g = at(job_i.b + page_t'(1), index_t'(word));
  assign r = at(job_i.b + page_t'(2), index_t'(word));
  assign v = at(job_i.to, index_t'(word));

  word_t phi, pivot, row, new_pivot, new_row;
  logic [4:0] top_trit;
  assign top_trit = {set_i.n[4:2], 2'b00};

  always_comb begin
    next = now;
    move_o = '0;
    {phi, pivot, row, new_pivot, new_row} = '0;
    if (active_i) begin
      phi = word == top_word ? Ones >> {~top_trit, 1'b0} : Ones;
      pivot = now.on_f ? registers_i[Pivot] : {registers_i[Pivot][61:0], now.carry};
      row = registers_i[Row];
      new_pivot = replace ? scale_trits(row, now.g0) : pivot;
      new_row = binary ? row ^ (pivot & {64{now.g0[0]}})
                       : add_trits(row, scale_trits(pivot, negate_trit(now.g0)));

      move_o.registers = registers_i;
      move_o.target = now.phase == ReadPivot ? Pivot : Row;
      next.phase = phase_e'(now.phase + 1'b1);
      unique case (now.phase)
        ReadOperand: move_o.access = read(at(job_i.a, index_t'(word)));
        StartG:      move_o.access = write(g, row);
        StartF:      move_o.access = write(f, phi);
        StartV:      move_o.access = write(v, '0);
        StartR: begin
          move_o.access = write(r, word_t'(last_word));
          next.g0       = row[1:0];
          next.count    = last_word ? '0 : now.count + 1'b1;
          next.phase    = last_word ? ReadPivot : ReadOperand;
        end
        ReadPivot:   move_o.access = read(now.on_f ? f : v);
        ReadRow:     move_o.access = read(now.on_f ? g : r);
        WritePivot: begin
          move_o.access = write(now.on_f ? f : v, new_pivot);
          if (!now.on_f && word == top_word) next.v_top = new_pivot[{top_trit, 1'b0}+:2];
        end
        default: begin
          move_o.access = now.on_f ? write(g, {now.carry, new_row[63:2]}) : write(r, new_row);
          next.phase    = ReadPivot;
          next.count    = now.count + 1'b1;
          next.carry    = now.on_f ? new_row[1:0] : registers_i[Pivot][63:62];
          if (last_word) begin
            next.count = '0;
            next.on_f  = !now.on_f;
            next.carry = now.on_f ? now.v_top : '0;
          end
          if (last_word && now.on_f) begin
            next.step   = now.step + 1'b1;
            next.lead   = replace ? ~now.lead : now.lead + 1'b1;
            next.g0     = new_row[3:2];
            move_o.done = now.step == {set_i.n, 1'b0};
          end
        end
      endcase
      move_o.control = next;
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{job_i.alone, set_i.weight, set_i.q_bits};

endmodule
