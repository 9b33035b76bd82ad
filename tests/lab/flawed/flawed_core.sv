// A digit-serial multiplier in the wrapper, with whichever flaw the file `flaw` in the working
// folder names. So one build serves every test.
package flaws;
  function automatic bit has(string flaw);
    string named = "";
    int file;
    file = $fopen("flaw", "r");
    if (file != 0) begin
      void'($fscanf(file, "%s", named));
      $fclose(file);
    end
    return named == flaw;
  endfunction
endpackage

module multiplier #(
    parameter int Width = 0
) (
    input logic clk_i, rst_ni, start_i,
    input logic [Width-1:0] x_i, y_i, m_i, m_inverse_i,
    output logic done_o,  // high whenever it is idle
    output logic [Width:0] product_o
);
  localparam int Digits = (Width + 15) / 16;

  bit wrong_bit = flaws::has("wrong-bit"), hurries = flaws::has("hurries");
  int left_q;
  logic [Width-1:0] x_q;
  logic [Width:0] sum_q;
  logic [Width+17:0] with_y, with_m;
  logic [15:0] quotient;

  assign with_y = sum_q + x_q[15:0] * y_i;
  assign quotient = with_y[15:0] * m_inverse_i[15:0];
  assign with_m = with_y + quotient * m_i;
  assign done_o = left_q == 0;
  assign product_o = sum_q ^ (wrong_bit && m_i[100]) << 70;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || start_i) begin
      x_q    <= rst_ni ? x_i : '0;
      sum_q  <= '0;
      left_q <= !rst_ni ? 0 : hurries && x_i == 0 ? 1 : Digits;
    end else if (left_q != 0) begin
      x_q    <= x_q >> 16;
      sum_q  <= with_m >> 16;
      left_q <= left_q - 1;
    end
  end
endmodule

module flawed_core (
    input logic clk_i, rst_ni,
    input logic [63:0] in_tdata_i,
    input logic in_tlast_i, in_tvalid_i, out_tready_i,
    output logic [63:0] out_tdata_o,
    output logic in_tready_o, out_tlast_o, out_tvalid_o,
    output logic [2:0] activity_o
);
  bit fidgets = flaws::has("fidgets"), waits = flaws::has("waits"), deaf = flaws::has("deaf");
  bit hoards = flaws::has("hoards"), finishes = flaws::has("finishes"), dies = flaws::has("dies");
  bit takes_any_opcode = flaws::has("any-opcode"), takes_any_length = flaws::has("any-length");

  bit was_reset_q = 0, mid_packet_q = 0, skipping_q = 0;
  logic valid, skip, lenient;
  logic [63:0] data;

  assign skip = hoards && !mid_packet_q && in_tdata_i == 2;

  montgomery_wrapper #(
      .Width(170),
      .RadixBits(176),
      .InverseBits(16)
  ) u_core (
      .rst_ni(rst_ni || (deaf && was_reset_q)),
      .in_tdata_i(skip ? 64'hff : in_tdata_i),
      .out_tdata_o(data),
      .out_tvalid_o(valid),
      .*
  );

  assign lenient = (takes_any_opcode && data[7:0] == 1) || (takes_any_length && data[7:0] == 3);
  assign out_tvalid_o = valid && (out_tready_i || !waits);
  assign out_tdata_o = fidgets && !out_tready_i ? ~data :
                       out_tlast_o && skipping_q ? (data[7:0] == 1 ? 'h0200 : 'h0203) :
                       out_tlast_o && lenient ? data & ~64'hff : data;

  always @(posedge clk_i) begin
    if (!rst_ni) {was_reset_q, mid_packet_q} <= 2'b10;
    else if (in_tvalid_i && in_tready_o) begin
      mid_packet_q <= !in_tlast_i;
      if (!mid_packet_q) skipping_q <= skip;
    end
    if (rst_ni && valid && !out_tready_i) begin
      if (dies) $fatal(1, "nobody listens");
      if (finishes) $finish;
    end
  end
endmodule
