// A short queue in registers. Its user never pushes when it is full, or pops when it is empty.
module fifo #(
    parameter int Width = 64,
    parameter int Depth = 3
) (
    input logic clk_i,
    input logic clear_i,  // also zeroes what it held

    input logic             push_i,
    input logic [Width-1:0] data_i,

    output logic             valid_o,
    output logic [Width-1:0] data_o,
    input  logic             pop_i
);

  typedef logic [$clog2(Depth)-1:0] place_t;

  function automatic place_t after(place_t place);
    return place == place_t'(Depth - 1) ? '0 : place + 1'b1;
  endfunction

  logic [Width-1:0] entries_q[Depth];
  place_t head_q, tail_q;
  logic [Depth-1:0] filled_q;  // as many low ones as there are entries

  assign valid_o = filled_q[0];

  // An index would leave the output undefined for places that do not exist, and defeat a proof.
  always_comb begin
    data_o = entries_q[0];
    for (int place = 1; place < Depth; place++) begin
      if (head_q == place_t'(place)) data_o = entries_q[place];
    end
  end

  for (genvar place = 0; place < Depth; place++) begin : g_entry
    always_ff @(posedge clk_i) begin
      if (clear_i) entries_q[place] <= '0;
      else if (push_i && tail_q == place) entries_q[place] <= data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      head_q   <= '0;
      tail_q   <= '0;
      filled_q <= '0;
    end else begin
      if (pop_i) head_q <= after(head_q);
      if (push_i) tail_q <= after(tail_q);
      if (push_i != pop_i) filled_q <= push_i ? {filled_q[Depth-2:0], 1'b1} : filled_q >> 1;
    end
  end

endmodule
