// Counts through the addresses of one region.
module mlkem_walker
  import mlkem_pkg::*;
  import mlkem_layout_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input phase_e phase_i,
    input index_t last_i,

    input transfer_t transfer_i,
    input logic      step_i,

    output logic     active_o,
    output address_t address_o,
    output logic     last_o
);

  logic [5:0] left_q;  // with this word

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      active_o  <= 1'b0;
      address_o <= '0;
      left_q    <= '0;
      last_o    <= 1'b0;
    end else if (transfer_i.start) begin
      active_o  <= 1'b1;
      address_o <= first_address(transfer_i.region);
      left_q    <= {field_bits(transfer_i.region, phase_i, last_i), 2'b00};
      last_o    <= 1'b0;
    end else if (step_i) begin
      active_o           <= !last_o;
      address_o.row.word <= address_o.row.word + 1'b1;
      left_q             <= left_q - 1'b1;
      last_o             <= left_q == 2;
    end
  end

endmodule
