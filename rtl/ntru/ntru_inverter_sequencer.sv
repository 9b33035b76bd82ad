// Inversion mod (2, Phi) and mod (3, Phi), by a fixed 2n + 1 division steps (Bernstein and Yang).
//
// From f = Phi, g = a, v = 0 and r = 1, each step multiplies v by x, cancels g's constant term
// against f's, and divides g by x; if g was the shorter, it replaces f. r and v follow g and f.
// After t steps v a = x^(t - 1) f. In the end f is 1, and so is x^2n. So v, which is kept modulo
// x^n - 1, is the inverse with nothing reversed or shifted.
//
// A batch of steps sweeps memory twice, over v and r and then over f and g, but only as far as v
// has grown, and as far as f and g can still matter. Their lowest words alone decide the whole
// batch, so it is rehearsed on those. v is at job_i.to; f, g and r at the pages from job_i.b.
module ntru_inverter_sequencer
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Steps = 4  // in a batch, up to 4
) (
    input logic         active_i,
    input instruction_t job_i,
    input index_t       n_i,
    input control_t     control_i,

    output move_t           move_o,
    output inverter_order_t order_o
);

  typedef struct packed {
    logic [ControlBits-26:0] spare;

    logic [10:0]     step;       // the batch's first
    logic [1:0]      last_beat;  // the batch's steps, less one
    logic [1:0]      beat;       // the step of the batch
    logic [4:0]      word;
    logic            on_f;       // the sweep over f and g, which goes downwards
    inverter_phase_e phase;
  } state_t;

  localparam bit Batches = Steps > 1;

  state_t now, next;
  assign now = control_i;

  logic [1:0] beat, last_beat;
  assign beat = Batches ? now.beat : '0;
  assign last_beat = Batches ? now.last_beat : '0;

  // Step 0 goes alone, having had no rehearsal. So do the last three, in which v may wrap round.
  logic [10:0] steps_left, batch_end;
  logic next_is_batch;
  assign steps_left = {n_i, 1'b0} - now.step;
  assign batch_end = now.step + 11'(last_beat);
  assign next_is_batch = steps_left >= 11'(Steps + 3) + 11'(last_beat);

  logic [4:0] top_word, top_of_f;
  logic at_top, last_word;
  assign top_word = n_i[9:5];
  assign top_of_f = steps_left[10:5] < 6'(top_word) ? steps_left[9:5] : top_word;
  assign at_top = now.word == top_word;
  assign last_word = now.on_f ? now.word == '0 : at_top || 6'(now.word) == batch_end[10:5];

  address_t f, g, r, v;
  assign f = at(job_i.b, index_t'(now.word));
  assign g = at(job_i.b + page_t'(1), index_t'(now.word));
  assign r = at(job_i.b + page_t'(2), index_t'(now.word));
  assign v = at(job_i.to, index_t'(now.word));

  always_comb begin
    next    = now;
    move_o  = '0;
    order_o = '0;
    if (active_i) begin
      order_o = '{
          active: 1'b1,
          binary: job_i.operation == InvertMod2,
          phase: now.phase,
          beat: beat,
          last_beat: beat == last_beat,
          on_f: now.on_f || now.phase == Rehearse,
          at_bottom: now.word == '0,
          at_top: at_top,
          last_word: last_word
      };
      move_o.target = now.phase == ReadPivot ? Pivot : Row;
      next.phase = inverter_phase_e'(now.phase + 1'b1);
      unique case (now.phase)
        ReadOperand: move_o.access = read(at(job_i.a, index_t'(now.word)));
        StartG:      move_o.access = write(g);
        StartF:      move_o.access = write(f);
        StartV:      move_o.access = write(v);
        StartR: begin
          move_o.access = write(r);
          next.word = at_top ? '0 : now.word + 1'b1;
          next.phase = at_top ? ReadPivot : ReadOperand;
        end
        ReadPivot:   move_o.access = read(now.on_f ? f : v);
        ReadRow: begin
          move_o.access = read(now.on_f ? g : r);
          if (last_beat == '0) next.phase = WritePivot;
        end
        Step: begin
          next.beat = beat + 1'b1;
          if (next.beat != last_beat) next.phase = Step;
        end
        WritePivot:  move_o.access = write(now.on_f ? f : v);
        WriteRow: begin
          move_o.access = write(now.on_f ? g : r);
          next.phase = ReadPivot;
          next.beat = '0;
          next.on_f = now.on_f != last_word;
          if (!last_word) begin
            next.word = now.on_f ? now.word - 1'b1 : now.word + 1'b1;
          end else if (!now.on_f) begin
            next.word = top_of_f;
          end else begin
            if (Batches) next.phase = Rehearse;
            next.step = batch_end + 1'b1;
            next.last_beat = next_is_batch ? 2'(Steps - 1) : '0;
            move_o.done = now.step == {n_i, 1'b0};
          end
        end
        default: begin
          next.beat  = beat == last_beat ? '0 : beat + 1'b1;
          next.phase = beat == last_beat ? ReadPivot : Rehearse;
        end
      endcase
      move_o.control = next;
    end
  end

  logic unused_alone;
  assign unused_alone = job_i.alone;

endmodule
