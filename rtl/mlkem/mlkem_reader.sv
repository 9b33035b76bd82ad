// Streams a region out of the store, as soon as all of it has been written.
//
// Once its first word is there it gives one in every cycle, unless another reader takes its bank.
module mlkem_reader
  import port_pkg::*;
  import mlkem_pkg::*;
  import mlkem_layout_pkg::*;
(
    input logic               clk_i,
    input logic               clear_i,
    input phase_e             phase_i,
    input index_t             last_i,
    input logic [Regions-1:0] written_i,

    input  transfer_t transfer_i,  // its region holds still until the last word is taken
    output fetched_t  fetched_o,
    input  logic      take_i,

    output logic     request_o,
    output address_t address_o,
    input  logic     granted_i,
    input  word_t    bank_words_i[Banks]  // a cycle after the grant
);

  // A word takes two cycles to arrive, and its place is known to be free one after it has left.
  localparam int Depth = 3;

  logic active, last, written_q, arriving_q, arriving_last_q;
  logic [1:0] reserved_q;
  bank_e bank_q;

  assign request_o = active && written_q && reserved_q != 2'(Depth);

  always_ff @(posedge clk_i) begin
    written_q       <= written_i[transfer_i.region];
    bank_q          <= address_o.bank;
    arriving_last_q <= last;
    arriving_q      <= !clear_i && granted_i;
    reserved_q      <= clear_i ? '0 : reserved_q + 2'(granted_i) - 2'(take_i);
  end

  mlkem_walker u_walker (
      .clk_i,
      .clear_i,
      .phase_i,
      .last_i,
      .transfer_i,
      .step_i  (granted_i),
      .active_o(active),
      .address_o,
      .last_o  (last)
  );

  fifo #(
      .Width($bits(word_t) + 1),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .clear_i,
      .push_i (arriving_q),
      .data_i ({arriving_last_q, bank_words_i[bank_q]}),
      .valid_o(fetched_o.valid),
      .data_o ({fetched_o.last, fetched_o.word}),
      .pop_i  (take_i)
  );

endmodule
