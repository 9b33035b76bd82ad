// Sorts n - 1 signed 32-bit keys in place, two to a word, by Batcher's bitonic network.
//
// A pass streams groups of 2^Layers words from memory and back through a chain of layers, as a
// delay-feedback FFT does. A stage's last pass also orders the two keys of each word. Stages 0 to
// Layers stay within a group, so they share one pass, in which it circles the chain, off the bus.
//
// Neighbouring runs go opposite ways, and the one with the last word always goes up. So the words
// that would fill the length out to a power of two count as infinite, and take no memory.
module ntru_sorter_sequencer
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Layers = 3  // or 2
) (
    input logic     active_i,
    input page_t    page_i,
    input index_t   n_i,
    input control_t control_i,

    output move_t         move_o,
    output sorter_order_t order_o
);

  localparam int Delay = sorter_delay(Layers);

  typedef logic [Layers-1:0] member_t;

  typedef struct packed {
    index_t  first;   // word of a group
    member_t member;  // of that group
  } cursor_t;

  typedef struct packed {
    logic [ControlBits-Delay-2*$bits(cursor_t)-12:0] spare;

    logic [Delay-1:0] returning;  // the words in the chain that go to memory, the newest lowest
    cursor_t          entering;
    cursor_t          leaving;
    logic [3:0]       stage;      // merges into runs of 2^stage words
    logic [3:0]       stride;     // a group's members differ in the address bits from this one up
    logic [1:0]       gaps;       // still to enter, as the chain is longer than a circling group
    logic             fetched;
  } state_t;

  state_t now, next;
  assign now = control_i;

  index_t last_word, member_bits;
  assign last_word   = (n_i >> 1) - 1'b1;
  assign member_bits = index_t'(2 ** Layers - 1) << now.stride;

  function automatic index_t word_at(cursor_t cursor);
    return cursor.first | index_t'(cursor.member) << now.stride;
  endfunction

  function automatic cursor_t following(cursor_t cursor);
    if (&cursor.member) cursor.first = ((cursor.first | member_bits) + 1'b1) & ~member_bits;
    cursor.member += 1'b1;
    return cursor;
  endfunction

  logic first_pass, last_pass, circles_in, circles_out;
  logic [3:0] merged;  // the last stage that this pass works on
  assign first_pass = now.stage <= 4'(Layers);
  assign last_pass = now.stride == '0;
  assign circles_in = first_pass && now.stage != '0;
  assign circles_out = now.stage < 4'(Layers);
  assign merged = first_pass ? 4'(Layers) : now.stage;

  index_t entering, leaving;
  logic draining, enters, exists, fetches, leaves;
  assign entering = word_at(now.entering);
  assign leaving = word_at(now.leaving);
  assign draining = now.entering.first > last_word;
  assign enters = !draining && now.gaps == '0;
  assign exists = circles_in || entering <= last_word;
  assign fetches = exists && !circles_in && !now.fetched;
  assign leaves = now.returning[Delay-1];

  always_comb begin
    next    = now;
    move_o  = '0;
    order_o = '0;
    if (active_i) begin
      move_o.target = Fetched;
      next.fetched  = fetches;
      if (fetches) begin
        move_o.access = read(at(page_i, entering));
      end else begin
        order_o.shifts = 1'b1;
        order_o.is_infinite = !exists;
        order_o.within_words = last_pass;
        order_o.tag.descending = 1'((entering ^ last_word) >> now.stage);
        for (int l = 0; l < Layers; l++) begin
          order_o.tag.meets[l] = now.entering.member[l] && now.stage > 4'(l);
        end

        if (leaves && leaving <= last_word) move_o.access = write(at(page_i, leaving));
        if (leaves) next.leaving = following(now.leaving);
        next.returning = {now.returning[Delay-2:0], enters && !circles_out};

        if (enters) next.entering = following(now.entering);
        if (now.gaps != '0) next.gaps = now.gaps - 1'b1;
        if (first_pass && &now.entering.member) begin
          next.stage = circles_out ? now.stage + 1'b1 : '0;
          if (circles_out) begin
            next.entering.first = now.entering.first;
            next.gaps = 2'(Layers);
          end
        end
      end

      // The pass ends as its last word leaves. Where fewer than Layers layers of a stage are left,
      // the next pass repeats earlier ones, which changes nothing.
      if (draining && now.returning[Delay-2:0] == '0) begin
        next = '0;
        next.stage = merged + 4'(last_pass);
        if (last_pass) next.stride = merged + 1'b1 - 4'(Layers);
        else if (now.stride > 4'(Layers)) next.stride = now.stride - 4'(Layers);
        move_o.done = last_pass && last_word >> merged == '0;
      end
      move_o.control = next;
    end
  end

endmodule
