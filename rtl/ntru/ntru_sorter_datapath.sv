// The sorter's chain: a shift register of words, with comparators across it.
//
// Layer l orders two words that are 2^l places apart. The next layer starts one place further on,
// so no key passes more than one comparator in a cycle.
module ntru_sorter_datapath
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Layers = 3  // or 2. The third costs two comparators and five words of delay
) (
    input logic clk_i,
    input logic clear_i,

    input  sorter_order_t       order_i,
    input  word_t         [2:0] registers_i,
    input  word_t               fetched_i,
    output update_t             update_o
);

  localparam int Delay = sorter_delay(Layers);
  localparam word_t Infinite = {2{32'h7fff_ffff}};

  typedef logic [31:0] key_t;
  typedef key_t [1:0] pair_t;

  function automatic pair_t exchange(pair_t pair, logic enabled, logic descending);
    logic swaps = enabled && ($signed(pair[0]) > $signed(pair[1])) != descending;
    return swaps ? {pair[0], pair[1]} : pair;
  endfunction

  // Place 0 is the word that enters. The general registers hold the next three.
  pair_t [Delay:4] words_q;
  tag_t  [Delay:1] tags_q;
  pair_t [Delay:0] words;
  tag_t  [Delay:0] tags;
  assign tags = {tags_q, order_i.tag};

  function automatic pair_t [Delay:0] compared(pair_t [Delay:0] chain);
    for (int l = 0; l < Layers; l++) begin
      int later = Delay - sorter_delay(l + 1), earlier = later + 2 ** l;
      for (int i = 0; i < 2; i++) begin
        {chain[later][i], chain[earlier][i]} =
            exchange({chain[later][i], chain[earlier][i]}, tags[later].meets[l],
                     tags[later].descending);
      end
    end
    chain[Delay] = exchange(chain[Delay], order_i.within_words, tags[Delay].descending);
    return chain;
  endfunction

  always_comb begin
    words    = '0;
    update_o = '0;
    if (order_i.shifts) begin
      words = compared({words_q, registers_i, order_i.is_infinite ? Infinite : fetched_i});

      // The word that leaves enters again, unless a fetch replaces it.
      update_o.changes = '1;
      update_o.registers[Fetched] = words[Delay];
      update_o.registers[2:0] = words[2:0];
      update_o.write_data = words[Delay];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      words_q <= '0;
      tags_q  <= '0;
    end else if (order_i.shifts) begin
      words_q <= words[Delay-1:3];
      tags_q  <= tags[Delay-1:0];
    end
  end

endmodule
