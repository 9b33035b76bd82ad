// The product mod (3, x^n - 1) of a wide polynomial, centred mod q, and a packed one. It needs no
// ALU, and follows the multiplier that is still writing its wide operand.
//
// Each chunk of 32 coefficients of a is multiplied by all of b, a word at a time, and added to the
// unreduced product, which takes two pages. A last sweep folds the upper part onto the lower, by
// multiplying it with the power of x that lines the two up.
module ntru_mod3_multiplier
  import port_pkg::*;
  import ntru_pkg::*;
(
    input logic         active_i,
    input instruction_t job_i,
    input set_t         set_i,
    input control_t     control_i,
    input registers_t   registers_i,
    input logic   a_is_growing_i,
    input index_t a_words_i,       // that are ready, while it is

    output move_t move_o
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
    logic [38:0] spare;
    logic [5:0]  chunk;
    logic [5:0]  word;
    logic [2:0]  beat;
    phase_e      phase;
  } state_t;

  localparam logic [1:0] Chunk = 0, Previous = 1, Current = 2, Sum = 3;

  state_t now, next;
  assign now = control_i;

  logic [5:0] words;
  logic folding, last_word;
  index_t a_word, b_word, sum_word;
  assign words = 6'(set_i.n[9:5]) + 1'b1;
  assign folding = now.chunk == words;
  assign last_word = now.word == words;
  assign a_word = index_t'({now.chunk, now.beat});
  assign b_word = index_t'(now.word) + (folding ? index_t'(set_i.n[9:5]) : '0);
  assign sum_word = index_t'(now.word) + (folding ? '1 : index_t'(now.chunk));

  // A negative coefficient is held as itself plus q, and q is 1 or -1 mod 3 by its bits' parity.
  function automatic trit_t centred_mod_3(coefficient_t value);
    trit_t minus_q = set_i.q_bits[0] ? 2'd1 : 2'd2;
    return add_trit(mod_3(value), value[set_i.q_bits-1'b1] ? minus_q : '0);
  endfunction

  logic [127:0] window;
  logic a_exists;
  assign a_exists = a_word <= set_i.n >> 2;

  always_comb begin
    next   = now;
    move_o = '0;
    window = '0;
    if (active_i) begin
      move_o.registers = registers_i;
      move_o.target = now.phase == ReadB ? Current : Sum;
      next.phase = phase_e'(now.phase + 1'b1);
      unique case (now.phase)
        ReadA: begin
          if (!a_exists) move_o.registers[Sum] = '0;
          else if (a_is_growing_i && a_word >= a_words_i) next.phase = ReadA;
          else move_o.access = read(at(job_i.a, a_word));
        end
        PackA: begin
          move_o.registers[Chunk] = registers_i[Chunk] >> 8;
          for (int i = 0; i < 4; i++) begin
            move_o.registers[Chunk][56+2*i+:2] = centred_mod_3(registers_i[Sum][16*i+:CoefficientBits]);
          end
          next.beat = now.beat + 1'b1;
          if (!(&now.beat)) next.phase = ReadA;
        end
        ReadB: begin
          if (now.word == '0) move_o.registers[Previous] = '0;
          if (folding) move_o.registers[Chunk] = word_t'(1) << {~set_i.n[4:2], 3'b110};
          if (last_word && !folding) move_o.registers[Current] = '0;
          else move_o.access = read(at(folding ? job_i.to : job_i.b, b_word));
        end
        ReadSum: begin
          if (now.chunk == '0 || (last_word && !folding)) move_o.registers[Sum] = '0;
          else move_o.access = read(at(job_i.to, sum_word));
        end
        Multiply: begin
          window = {registers_i[Current], registers_i[Previous]};
          for (int i = 0; i < 4; i++) begin
            move_o.registers[Sum] = add_trits(
                move_o.registers[Sum], scale_trits(window[64-2*i+:64], registers_i[Chunk][2*i+:2]));
          end
          // Eight turns bring the chunk back, and make this word of b the previous one.
          {move_o.registers[Current], move_o.registers[Previous]} = {window[119:0], window[127:120]};
          move_o.registers[Chunk] = {registers_i[Chunk][7:0], registers_i[Chunk][63:8]};
          next.beat = now.beat + 1'b1;
          if (!(&now.beat)) next.phase = Multiply;
        end
        default: begin
          if (!folding || now.word != '0) move_o.access = write(at(job_i.to, sum_word), registers_i[Sum]);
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
  assign unused_inputs = ^{job_i.alone, job_i.operation, set_i.weight};

endmodule
