// Walks over the words of a run of slots: word 0 of each slot, then word 1 of each, and so on.
//
// A RAM that is addressed by next_*_o gives the data of word_o and slot_o.
module montgomery_sweep #(
    parameter int IndexBits = 6,
    parameter int SlotBits  = 5
) (
    input logic clk_i,
    input logic run_i,  // low returns to the start
    input logic step_i,

    input logic [IndexBits-1:0] last_word_i,
    input logic [ SlotBits-1:0] last_slot_i,

    output logic [IndexBits-1:0] word_o,
    output logic [ SlotBits-1:0] slot_o,
    output logic [IndexBits-1:0] next_word_o,
    output logic [ SlotBits-1:0] next_slot_o,
    output logic                 at_last_slot_o,
    output logic                 at_end_o
);

  assign at_last_slot_o = slot_o == last_slot_i;
  assign at_end_o = at_last_slot_o && word_o == last_word_i;

  assign next_word_o = run_i ? word_o + IndexBits'(step_i && at_last_slot_o) : '0;
  assign next_slot_o = run_i && !at_last_slot_o ? slot_o + SlotBits'(step_i) :
                       run_i && !step_i         ? slot_o : '0;

  always_ff @(posedge clk_i) begin
    word_o <= next_word_o;
    slot_o <= next_slot_o;
  end

endmodule
