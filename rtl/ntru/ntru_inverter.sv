// Inversion mod (2, Phi) and mod (3, Phi), by a fixed 2n + 1 division steps (Bernstein and Yang).
//
// From f = Phi, g = a, v = 0 and r = 1, each step multiplies v by x, cancels g's constant term
// against f's, and divides g by x; if g was the shorter, it replaces f. r and v follow g and f. After
// t steps v a = x^(t - 1) f. In the end f is 1, and so is x^2n. So v, which is kept modulo x^n - 1,
// is the inverse with nothing reversed or shifted.
//
// A batch of steps sweeps memory twice, over v and r and then over f and g, but only as far as v
// has grown, and as far as f and g can still matter. Their lowest words alone decide the whole
// batch, so it is rehearsed on those. v is at job_i.to; f, g and r at the pages from job_i.b.
module ntru_inverter
  import port_pkg::*;
  import ntru_pkg::*;
#(
    parameter int Steps = 4  // in a batch, up to 4. Each costs five bits of control
) (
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
    Step,  // all of the batch but its last, which is taken on the way to memory
    WritePivot,
    WriteRow,
    Rehearse
  } phase_e;

  typedef struct packed {
    logic  replace;
    trit_t g0;       // f's constant term is kept at 1
  } decision_t;

  typedef struct packed {
    decision_t [3:0] decisions;  // for each step of the batch
    trit_t [3:0]     carries;    // the trit that each one's shift moves into this word
    logic [1:0]      beat;       // the step of the batch
    logic [10:0]     step;       // the batch's first
    logic [11:0]     lead;       // f's degree less g's, less one, in two's complement
    logic [4:0]      count;      // words of this sweep that are done
    logic            on_f;       // the sweep over f and g, which goes downwards
    trit_t           v_top;      // coefficient n - 1, which the next step moves round to the front
    phase_e          phase;
  } state_t;

  localparam logic [1:0] Pivot = 0, Row = 1;
  localparam bit Batches = Steps > 1;

  function automatic state_t decide(state_t state, logic [1:0] beat, trit_t g0);
    logic replace = !state.lead[11] && g0 != '0;
    state.decisions[beat] = '{replace: replace, g0: g0};
    state.lead = replace ? ~state.lead : state.lead + 1'b1;
    return state;
  endfunction

  state_t now, next;
  assign now = control_i;

  // Step 0 goes alone, having had no rehearsal. So do the last three, in which v may wrap round.
  logic [10:0] last_step;
  logic [1:0] beat, last_beat;
  assign last_step = {set_i.n, 1'b0};
  assign beat = Batches ? now.beat : '0;
  assign last_beat = now.step != '0 && now.step + 11'(Steps + 2) <= last_step ? 2'(Steps - 1) : '0;

  logic binary, last_word;
  logic [4:0] top_word, reach, limit, word;
  logic [5:0] horizon;
  assign binary = job_i.operation == InvertMod2;
  assign top_word = set_i.n[9:5];
  assign horizon = 6'((now.on_f ? last_step - now.step : now.step + 11'(last_beat)) >> 5);
  assign reach = horizon < 6'(top_word) ? 5'(horizon) : top_word;
  assign limit = now.phase < ReadPivot ? top_word : reach;
  assign word = now.on_f || now.phase < ReadPivot ? limit - now.count : now.count;
  assign last_word = now.count == limit;

  address_t f, g, r, v;
  assign f = at(job_i.b, index_t'(word));
  assign g = at(job_i.b + page_t'(1), index_t'(word));
  assign r = at(job_i.b + page_t'(2), index_t'(word));
  assign v = at(job_i.to, index_t'(word));

  decision_t decision;
  logic on_f;
  logic [4:0] top_trit;
  assign decision = now.decisions[beat];
  assign on_f = now.on_f || (Batches && now.phase == Rehearse);
  assign top_trit = {set_i.n[4:2], 2'b00};

  // One step, on the two words in the registers.
  word_t pivot, row, new_pivot, new_row;
  trit_t carry;

  always_comb begin
    {pivot, row, new_pivot, new_row, carry} = '0;
    if (active_i) begin
      pivot = on_f ? registers_i[Pivot] : {registers_i[Pivot][61:0], now.carries[beat]};
      row = registers_i[Row];
      new_pivot = decision.replace ? scale_trits(row, decision.g0) : pivot;
      new_row = binary ? row ^ (pivot & {64{decision.g0[0]}})
                       : add_trits(row, scale_trits(pivot, negate_trit(decision.g0)));
      carry = registers_i[Pivot][63:62];
      if (on_f) {new_row, carry} = {now.carries[beat], new_row};
    end
  end

  word_t phi;
  assign phi = word == top_word ? Ones >> {~top_trit, 1'b0} : Ones;

  always_comb begin
    next   = now;
    move_o = '0;
    if (active_i) begin
      move_o.registers = registers_i;
      if (Batches && now.phase inside {Step, WriteRow, Rehearse}) begin
        {move_o.registers[Pivot], move_o.registers[Row]} = {new_pivot, new_row};
      end
      move_o.target = now.phase == ReadPivot ? Pivot : Row;
      next.phase = phase_e'(now.phase + 1'b1);
      unique case (now.phase)
        ReadOperand: move_o.access = read(at(job_i.a, index_t'(word)));
        StartG:      move_o.access = write(g, row);
        StartF:      move_o.access = write(f, phi);
        StartV:      move_o.access = write(v, '0);
        StartR: begin
          move_o.access = write(r, word_t'(last_word));
          if (last_word) next = decide(now, '0, row[1:0]);
          next.count = last_word ? '0 : now.count + 1'b1;
          next.phase = last_word ? ReadPivot : ReadOperand;
        end
        ReadPivot:   move_o.access = read(on_f ? f : v);
        ReadRow: begin
          move_o.access = read(on_f ? g : r);
          if (last_beat == '0) next.phase = WritePivot;
        end
        Step: begin
          next.carries[beat] = carry;
          next.beat = beat + 1'b1;
          if (next.beat != last_beat) next.phase = Step;
        end
        WritePivot: begin
          move_o.access = write(on_f ? f : v, new_pivot);
          if (!on_f && word == top_word) next.v_top = new_pivot[{top_trit, 1'b0}+:2];
        end
        WriteRow: begin
          move_o.access = write(on_f ? g : r, new_row);
          if (last_word && on_f) begin
            next = decide(now, '0, new_row[1:0]);
            next.step = now.step + 11'(last_beat) + 1'b1;
            move_o.done = now.step == last_step;
          end
          next.phase = Batches && last_word && on_f ? Rehearse : ReadPivot;
          next.beat = '0;
          next.count = now.count + 1'b1;
          next.carries[beat] = carry;
          if (last_word) begin
            next.count   = '0;
            next.on_f    = !on_f;
            next.carries = {6'b0, on_f ? now.v_top : 2'b0};
          end
        end
        default: begin
          if (beat != last_beat) next = decide(now, beat + 1'b1, new_row[1:0]);
          next.beat  = beat == last_beat ? '0 : beat + 1'b1;
          next.phase = beat == last_beat ? ReadPivot : Rehearse;
        end
      endcase
      move_o.control = next;
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{job_i.alone, set_i.weight, set_i.q_bits};

endmodule
