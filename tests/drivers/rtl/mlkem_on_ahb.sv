// Our ML-KEM core as a 32-bit AHB-Lite slave. Its packets go through three registers:
//
//   0x0  write a half of the command's next word, the low one first
//   0x4  write the high half of the command's last word
//   0x8  read a half of the reply's next word
//
// A transfer waits until its word can move. The core replies before it has read all its operands,
// so the reply waits in a queue.
module mlkem_on_ahb (
    input logic HCLK,
    input logic HRESETn,

    input  logic        HSEL,
    input  logic [ 3:0] HADDR,
    input  logic [ 1:0] HTRANS,
    input  logic        HWRITE,
    input  logic        HREADY,
    input  logic [31:0] HWDATA,
    output logic [31:0] HRDATA,
    output logic        HREADYOUT,

    output logic [7:0] activity
);

  logic writes_q, reads_q, is_last_q, is_high_q;
  logic [31:0] low_q;
  logic [63:0] queue_q[1024], reply;
  logic [9:0] head_q, tail_q;
  logic takes, replies;

  mlkem u_core (
      .clk_i       (HCLK),
      .rst_ni      (HRESETn),
      .in_tdata_i  ({HWDATA, low_q}),
      .in_tlast_i  (is_last_q),
      .in_tvalid_i (writes_q && is_high_q),
      .in_tready_o (takes),
      .out_tdata_o (reply),
      .out_tlast_o (),
      .out_tvalid_o(replies),
      .out_tready_i(1'b1),
      .activity_o  (activity)
  );

  assign HREADYOUT = writes_q ? !is_high_q || takes : !reads_q || head_q != tail_q;
  assign HRDATA = queue_q[head_q][32*is_high_q+:32];

  always_ff @(posedge HCLK) begin
    if (replies) queue_q[tail_q] <= reply;
    tail_q <= tail_q + 10'(replies);
    if (HREADY) begin
      writes_q  <= HSEL && HTRANS[1] && HWRITE;
      reads_q   <= HSEL && HTRANS[1] && !HWRITE;
      is_last_q <= HADDR[2];
      is_high_q <= is_high_q ^ (writes_q || reads_q);
      head_q    <= head_q + 10'(reads_q && is_high_q);
      low_q     <= HWDATA;
    end
    if (!HRESETn) {writes_q, reads_q, is_high_q, head_q, tail_q} <= '0;
  end

endmodule
