// Sorts n - 1 signed 32-bit keys in place, two to a word, by Batcher's bitonic network.
//
// A pass streams groups of 2^Layers words from memory and back through a chain of layers, as a
// delay-feedback FFT does. A stage's last pass also orders the two keys of each word. Stages 0 to
// Layers stay within a group, so they share one pass, in which it circles the chain, off the bus.
//
// Neighbouring runs go opposite ways, and the one with the last word always goes up. So the words
// that would fill the length out to a power of two count as infinite, and take no memory.
module ntru_sorter
  import port_pkg::*;
  import ntru_pkg::*;
#(
    parameter int Layers = 3  // or 2. The third costs two comparators and four words of delay
) (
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

  localparam int Delay = 2 ** Layers - 1;  // in words, from entering the chain to leaving it

  typedef logic [Layers-1:0] member_t;

  typedef struct packed {
    logic [ControlBits-Delay-Layers-20:0] spare;

    logic [Delay-1:0] descending;  // the way of each word in the chain, the newest lowest
    logic [3:0]       stage;       // merges into runs of 2^stage words
    logic [3:0]       layers;      // of this stage that are done
    index_t           first;       // the first word of the group that is entering
    member_t          member;      // of that group
    logic             fetched;
  } state_t;

  typedef logic [31:0] key_t;
  typedef key_t [1:0] pair_t;

  localparam logic [1:0] Fetched = 3;
  localparam word_t Infinite = {2{32'h7fff_ffff}};

  function automatic pair_t exchange(pair_t pair, logic enabled, logic descending);
    logic swaps = enabled && ($signed(pair[0]) > $signed(pair[1])) != descending;
    return swaps ? {pair[0], pair[1]} : pair;
  endfunction

  state_t now, next;
  assign now = control_i;

  // A group's members differ in the address bits from `stride` up. Where fewer than Layers layers
  // are left, the pass repeats earlier ones, which changes nothing.
  logic [3:0] remaining, stride;
  logic last_pass, last_member;
  index_t last_word, member_bits, previous, following, entering, leaving;
  assign last_word = (set_i.n >> 1) - 1'b1;
  assign remaining = now.stage - now.layers;
  assign last_pass = remaining <= 4'(Layers);
  assign stride = last_pass ? '0 : remaining - 4'(Layers);
  assign member_bits = index_t'(Delay) << stride;
  assign previous = (now.first - 1'b1) & ~member_bits;  // past the end, for the first group
  assign following = ((now.first | member_bits) + 1'b1) & ~member_bits;
  assign last_member = &now.member;
  assign entering = now.first | index_t'(now.member) << stride;
  assign leaving = last_member ? now.first : previous | (index_t'(now.member) + 1'b1) << stride;

  // The chain still holds the end of the round before, which in the first pass is another stage's.
  logic first_pass, circles_in, circles_out;
  logic [3:0] stage_before;
  assign first_pass = now.stage <= 4'(Layers);
  assign stage_before = now.stage == '0 ? 4'(Layers) : now.stage - 4'(first_pass);
  assign circles_in = first_pass && now.stage != '0;
  assign circles_out = stage_at(Delay) < 4'(Layers);

  function automatic logic [3:0] stage_at(int words_ahead);
    return int'(now.member) < words_ahead ? stage_before : now.stage;
  endfunction

  logic exists, fetches;
  logic [Delay:0] descending;
  assign exists = circles_in || entering <= last_word;
  assign fetches = exists && !circles_in && !now.fetched;
  assign descending = {now.descending, 1'((entering ^ last_word) >> now.stage)};

  // Layer l holds 2^l words back, in lines[2^l - 1] and up, until their partners come. Of each two
  // keys that meet, one goes on at once and the other follows through the line.
  typedef struct packed {
    pair_t [6:0] lines;
    pair_t       word;
  } chain_t;

  function automatic chain_t shift(pair_t [6:0] lines, pair_t word);
    pair_t [6:0] shifted = '0;
    for (int l = Layers - 1; l >= 0; l--) begin
      int oldest = 2 ** l - 1, newest = 2 * oldest, ahead = Delay - newest - 1;
      logic meets = now.member[l] && stage_at(ahead) > 4'(l);
      for (int i = oldest; i < newest; i++) shifted[i] = lines[i+1];
      for (int i = 0; i < 2; i++) begin
        {shifted[newest][i], word[i]} =
            exchange({word[i], lines[oldest][i]}, meets, descending[ahead]);
      end
    end
    return '{lines: shifted, word: exchange(word, last_pass, descending[Delay])};
  endfunction

  // The general registers hold the lines of two layers.
  pair_t [3:0] third_line_q;
  chain_t chain;

  always_comb begin
    chain = '0;
    if (active_i && !fetches) begin
      chain = shift({third_line_q, registers_i[2:0]}, exists ? registers_i[Fetched] : Infinite);
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) third_line_q <= '0;
    else if (active_i && advance_i && !fetches) third_line_q <= chain.lines[6:3];
  end

  always_comb begin
    next   = now;
    move_o = '0;
    if (active_i) begin
      move_o.registers = registers_i;
      move_o.target = Fetched;
      next.fetched = fetches;
      if (fetches) begin
        move_o.access = read(at(job_i.a, entering));
      end else begin
        if (circles_out) move_o.registers[Fetched] = chain.word;
        else if (leaving <= last_word) move_o.access = write(at(job_i.a, leaving), chain.word);
        move_o.registers[2:0] = chain.lines[2:0];
        next.descending = descending[Delay-1:0];
        next.member = now.member + 1'b1;
        if (last_member && !circles_out) next.first = following;
        if (last_member && first_pass) next.stage = circles_out ? now.stage + 1'b1 : '0;
      end

      // A group past the end pushes the last one out.
      if (now.first > last_word && now.member == member_t'(Delay - 1)) begin
        next.first  = '0;
        next.member = '0;
        next.layers = last_pass ? '0 : now.layers + 4'(Layers);
        next.stage  = stage_before + 4'(last_pass);
        move_o.done = last_pass && last_word >> stage_before == '0;
      end
      move_o.control = next;
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{job_i.alone, job_i.to, job_i.b, job_i.operation, set_i.weight, set_i.q_bits};

endmodule
