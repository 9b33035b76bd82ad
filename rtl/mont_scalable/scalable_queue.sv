// Holds Z until the first element is free for it (Figures 3 and 4).
//
// Every word waits equally long, so one pointer goes round a ring of last_i + 1 words, reading each
// as it replaces it. A word comes out last_i + 2 cycles after it went in.
module scalable_queue #(
    parameter int Width = 16,
    parameter int Depth = 191,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic                   clk_i,
    input logic                   rst_ni,
    input logic                   run_i,
    input logic [AddressBits-1:0] last_i,

    input  logic [Width-1:0] word_i,
    output logic [Width-1:0] word_o,

    input  logic wipe_i,
    output logic dirty_o  // a reset sets it, because the RAM keeps its words through one
);

  logic [AddressBits-1:0] pointer_q;
  logic [Width-1:0] oldest[1];

  logic wiping, wiped;
  assign wiping = wipe_i && dirty_o;
  assign wiped  = wiping && pointer_q == AddressBits'(Depth - 1);

  always_ff @(posedge clk_i) begin
    pointer_q <= (run_i && pointer_q != last_i) || (wiping && !wiped) ? pointer_q + 1'b1 : '0;
    dirty_o   <= !rst_ni || run_i || (dirty_o && !wiped);
  end

  ram #(
      .Width(Width),
      .Depth(Depth)
  ) u_ram (
      .clk_i,
      .write_i        (run_i || wiping),
      .write_address_i(pointer_q),
      .write_data_i   (wipe_i ? '0 : word_i),
      .read_address_i ('{pointer_q}),
      .read_data_o    (oldest)
  );

  assign word_o = oldest[0];

endmodule
