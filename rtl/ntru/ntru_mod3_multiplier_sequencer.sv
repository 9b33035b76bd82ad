// The product mod (3, x^n - 1) of a wide polynomial, centred mod q, and a packed one. It needs no
// ALU, and follows the multiplier that is still writing its wide operand.
//
// Each chunk of 32 coefficients of a is multiplied by all of b, a word at a time, and added to the
// unreduced product, which takes two pages. A last sweep folds the upper part onto the lower, by
// multiplying it with the power of x that lines the two up.
module ntru_mod3_multiplier_sequencer
  import ntru_pkg::*;
  import ntru_units_pkg::*;
(
    input logic         active_i,
    input instruction_t job_i,
    input index_t       n_i,
    input control_t     control_i,

    input logic   a_is_growing_i,
    input index_t a_words_i,       // that are ready, while it is

    output move_t                  move_o,
    output mod3_multiplier_order_t order_o
);

  typedef enum logic [2:0] {
    ReadA,
    PackA,
    ReadB,
    ReadSum,
    Multiply,  // four trits of the chunk in each of eight beats
    WriteSum
  } phase_e;

  typedef struct packed {
    logic [ControlBits-19:0] spare;

    logic [5:0] chunk;
    logic [5:0] word;
    logic [2:0] beat;
    phase_e     phase;
  } state_t;

  state_t now, next;
  assign now = control_i;

  logic [5:0] words;
  logic folding, last_word;
  index_t a_word, b_word, sum_word;
  assign words = 6'(n_i[9:5]) + 1'b1;
  assign folding = now.chunk == words;
  assign last_word = now.word == words;
  assign a_word = index_t'({now.chunk, now.beat});
  assign b_word = index_t'(now.word) + (folding ? index_t'(n_i[9:5]) : '0);
  assign sum_word = index_t'(now.word) + (folding ? '1 : index_t'(now.chunk));

  logic a_exists;
  assign a_exists = a_word <= n_i >> 2;

  always_comb begin
    next    = now;
    move_o  = '0;
    order_o = '0;
    if (active_i) begin
      move_o.target = now.phase == ReadB ? Current : Sum;
      next.phase = phase_e'(now.phase + 1'b1);
      unique case (now.phase)
        ReadA: begin
          if (!a_exists) order_o.clears[Sum] = 1'b1;
          else if (a_is_growing_i && a_word >= a_words_i) next.phase = ReadA;
          else move_o.access = read(at(job_i.a, a_word));
        end
        PackA: begin
          order_o.packs = 1'b1;
          next.beat = now.beat + 1'b1;
          if (!(&now.beat)) next.phase = ReadA;
        end
        ReadB: begin
          order_o.clears[Previous] = now.word == '0;
          order_o.folds = folding;
          if (last_word && !folding) order_o.clears[Current] = 1'b1;
          else move_o.access = read(at(folding ? job_i.to : job_i.b, b_word));
        end
        ReadSum: begin
          if (now.chunk == '0 || (last_word && !folding)) order_o.clears[Sum] = 1'b1;
          else move_o.access = read(at(job_i.to, sum_word));
        end
        Multiply: begin
          order_o.multiplies = 1'b1;
          next.beat = now.beat + 1'b1;
          if (!(&now.beat)) next.phase = Multiply;
        end
        default: begin
          order_o.writes = !folding || now.word != '0;
          if (order_o.writes) move_o.access = write(at(job_i.to, sum_word));
          next.phase = ReadB;
          next.word  = last_word ? '0 : now.word + 1'b1;
          next.chunk = now.chunk + 6'(last_word);
          if (last_word && next.chunk != words) next.phase = ReadA;
          move_o.done = last_word && folding;
        end
      endcase
      move_o.control = next;
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{job_i.alone, job_i.operation};

endmodule
