// One slave for each bus, over the same 16 words. Each inserts wait states, answers an address past
// those words with an error, and stops the simulation if its master breaks the bus's specification.
// Outside a read's last cycle the read data is noise.
module slaves #(
    parameter int Width = 32,
    localparam int Lanes = Width / 8
) (
    input logic clk,
    input logic rst,
    input logic eager,  // for no wait states
    output int transfers,  // that have ended, on any bus

    input  logic             psel, penable, pwrite,
    input  logic [     11:0] paddr,
    input  logic [Width-1:0] pwdata,
    input  logic [Lanes-1:0] pstrb,
    output logic [Width-1:0] prdata,
    output logic             pready, pslverr,

    input  logic             S_AWVALID, S_WVALID, S_BREADY, S_ARVALID, S_RREADY,
    input  logic [     11:0] S_AWADDR, S_ARADDR,
    input  logic [Width-1:0] S_WDATA,
    input  logic [Lanes-1:0] S_WSTRB,
    output logic             S_AWREADY, S_WREADY, S_BVALID, S_ARREADY, S_RVALID,
    output logic [      1:0] S_BRESP, S_RRESP,
    output logic [Width-1:0] S_RDATA,

    input  logic             hsel_i, hwrite_i, hready_i,
    input  logic [      1:0] htrans_i,
    input  logic [      2:0] hsize_i, hburst_i,
    input  logic [     11:0] haddr_i,
    input  logic [Width-1:0] hwdata_i,
    output logic [Width-1:0] hrdata_o,
    output logic             hreadyout_o, hresp_o,

    input  logic             wb_cyc_i, wb_stb_i, wb_we_i, pipelined,
    input  logic [     11:0] wb_adr_i,
    input  logic [Lanes-1:0] wb_sel_i,
    input  logic [Width-1:0] wb_dat_i,
    output logic [Width-1:0] wb_dat_o,
    output logic             wb_ack_o, wb_err_o, wb_rty_o, wb_hold,

    input  logic             cs, we,
    input  logic [     11:0] address,
    input  logic [Width-1:0] write_data,
    output logic [Width-1:0] read_data, late_data,
    output logic             ready, error,

    // For the tests of bare pins.
    input  logic [199:0] wide_i,
    input  logic [  3:0] digits_i[2],
    input  logic [  7:0] switch,
    output logic [199:0] inverse_o, kept_o,
    output logic [  7:0] sum_o, age_o,
    output logic         sometimes_o
);

  typedef logic [Width-1:0] word_t;

  word_t words[16];
  logic [63:0] noise;
  logic [3:0] go;
  assign go = eager ? '1 : noise[3:0];

  always_ff @(posedge clk) begin
    noise <= rst ? 64'h1 : noise * 64'h5851f42d4c957f2d + (noise >> 29) + 1;
    age_o <= rst ? '0 : age_o + 1;
    kept_o <= wide_i;
  end
  assign inverse_o = ~wide_i;
  assign sum_o = 8'(digits_i[0]) + 8'(digits_i[1]) + switch;
  assign sometimes_o = age_o % 3 == 0;

  function automatic word_t word_at(logic [11:0] index, logic is_due);
    return is_due && index < 16 ? words[index[3:0]] : word_t'(noise);
  endfunction

  task automatic finish_transfer(logic writes, logic [11:0] index, word_t data);
    if (writes && index < 16) words[index[3:0]] <= data;
    transfers <= transfers + 1;
  endtask

  function automatic logic [11:0] index_of(logic [11:0] byte_address);
    return byte_address / 12'(Lanes);
  endfunction

  // APB: IHI 0024, chapters 3 and 4.

  logic apb_open;  // after the setup phase, until the transfer ends
  logic [Width+12:0] apb_request;
  assign pready = go[0];
  assign pslverr = penable && pready ? index_of(paddr) >= 16 : noise[4];
  assign prdata = word_at(index_of(paddr), penable && pready);

  always @(posedge clk) begin
    apb_open <= !rst && psel && !(penable && pready);
    apb_request <= {pwrite, paddr, pwdata};
    if (!rst) begin
      if (penable != apb_open) $error("PENABLE must follow exactly one setup cycle");
      if (apb_open && (!psel || apb_request != {pwrite, paddr, pwdata})) $error("must hold");
      if (psel && pstrb != {Lanes{pwrite}}) $error("PSTRB must be low in a read");
      if (psel && penable && pready) finish_transfer(pwrite, index_of(paddr), pwdata);
    end
  end

  // AXI4-Lite: IHI 0022, A3.2 and A3.3. Each channel may wait for a valid, or for the other one.

  logic has_aw, has_w, has_ar, aw_waited, w_waited, ar_waited;
  logic [11:0] aw, ar, last_aw, last_ar;
  word_t w, last_w;
  assign S_AWREADY = !has_aw && go[0] && (S_WVALID || has_w);
  assign S_WREADY = !has_w && go[1] && (S_AWVALID || has_aw);
  assign S_ARREADY = !has_ar && go[2] && S_ARVALID;
  assign S_BRESP = S_BVALID ? {index_of(aw) >= 16, 1'b0} : noise[5:4];
  assign S_RRESP = S_RVALID ? {2{index_of(ar) >= 16}} : noise[5:4];
  assign S_RDATA = word_at(index_of(ar), S_RVALID);

  always @(posedge clk) begin
    {aw_waited, last_aw} <= {S_AWVALID && !S_AWREADY, S_AWADDR};
    {w_waited, last_w} <= {S_WVALID && !S_WREADY, S_WDATA};
    {ar_waited, last_ar} <= {S_ARVALID && !S_ARREADY, S_ARADDR};
    if (S_AWVALID && S_AWREADY) {has_aw, aw} <= {1'b1, S_AWADDR};
    if (S_WVALID && S_WREADY) {has_w, w} <= {1'b1, S_WDATA};
    if (S_ARVALID && S_ARREADY) {has_ar, ar} <= {1'b1, S_ARADDR};
    if (has_aw && has_w && go[3]) S_BVALID <= 1'b1;
    if (has_ar && go[3]) S_RVALID <= 1'b1;
    if (rst) begin
      {has_aw, has_w, has_ar, S_BVALID, S_RVALID} <= '0;
      if (S_AWVALID || S_WVALID || S_ARVALID) $error("no valid may be high in a reset");
    end else begin
      if (aw_waited && !(S_AWVALID && S_AWADDR == last_aw)) $error("AW must hold");
      if (w_waited && !(S_WVALID && S_WDATA == last_w)) $error("W must hold");
      if (ar_waited && !(S_ARVALID && S_ARADDR == last_ar)) $error("AR must hold");
      if (S_WVALID && S_WSTRB != '1) $error("a whole word was asked for");
      if (S_BVALID && S_BREADY) begin
        finish_transfer(1'b1, index_of(aw), w);
        {has_aw, has_w, S_BVALID} <= '0;
      end
      if (S_RVALID && S_RREADY) begin
        finish_transfer(1'b0, '0, '0);
        {has_ar, S_RVALID} <= '0;
      end
    end
  end

  // AHB-Lite: IHI 0033, chapters 3 and 5.

  logic in_data_phase, h_writes, erred, address_waited, data_waited;
  logic [11:0] h_index;
  logic [14:0] last_address_phase;
  word_t last_hwdata;
  assign hresp_o = in_data_phase && h_index >= 16 && (erred || go[0]);
  assign hreadyout_o = !in_data_phase || (h_index >= 16 ? erred : go[0]);
  assign hrdata_o = word_at(h_index, in_data_phase && hreadyout_o);

  always @(posedge clk) begin
    erred <= hresp_o && !erred;
    address_waited <= htrans_i[1] && !hready_i && !hresp_o;
    data_waited <= in_data_phase && h_writes && !hreadyout_o;
    {last_address_phase, last_hwdata} <= {htrans_i, hwrite_i, haddr_i, hwdata_i};
    if (hready_i) {in_data_phase, h_writes, h_index} <= {hsel_i && htrans_i[1], hwrite_i, index_of(haddr_i)};
    if (rst) begin
      in_data_phase <= 1'b0;
    end else begin
      if ((in_data_phase || htrans_i[1]) && hready_i != hreadyout_o) $error("HREADY is fed back");
      if (address_waited && last_address_phase != {htrans_i, hwrite_i, haddr_i}) $error("must hold");
      if (data_waited && last_hwdata != hwdata_i) $error("HWDATA must hold");
      if (htrans_i[0] && hburst_i == 0) $error("BUSY and SEQ are only for bursts");
      if (htrans_i[1] && (Lanes != 1 << hsize_i || haddr_i % 12'(Lanes) != 0)) $error("not a word");
      if (in_data_phase && hreadyout_o) finish_transfer(h_writes, h_index, hwdata_i);
    end
  end

  // Wishbone B4: rules 3.25, 3.45 and 3.60, and section 3.1.3.2 for the pipelined kind.

  logic wb_taken, wb_waited, wb_ends;
  logic [Width+12:0] wb_request, wb_last, wb_kept, wb_served;
  assign wb_request = {wb_we_i, wb_adr_i, wb_dat_i};
  assign wb_served = pipelined ? wb_kept : wb_request;
  assign wb_hold = pipelined && !go[2];
  assign wb_ends = (pipelined ? wb_taken : wb_stb_i) && go[0];
  assign wb_rty_o = wb_ends && !go[1] && !go[3];
  assign wb_err_o = wb_ends && !wb_rty_o && wb_served[Width+:12] >= 16;
  assign wb_ack_o = wb_ends && !wb_rty_o && !wb_err_o;
  assign wb_dat_o = word_at(wb_served[Width+:12], wb_ack_o);

  always @(posedge clk) begin
    wb_waited <= wb_stb_i && (pipelined ? wb_hold : !wb_ends);
    wb_last <= wb_request;
    if (wb_ends || rst) wb_taken <= 1'b0;
    if (!rst) begin
      if (pipelined && wb_stb_i && !wb_hold) {wb_taken, wb_kept} <= {1'b1, wb_request};
      if (pipelined && wb_stb_i && wb_taken) $error("a request was made twice");
      if ((wb_stb_i || wb_taken) && !wb_cyc_i) $error("CYC must last for the whole cycle");
      if (wb_waited && !(wb_stb_i && wb_request == wb_last)) $error("must hold");
      if (wb_stb_i && wb_sel_i != '1) $error("a whole word was asked for");
      if (wb_ack_o || wb_err_o) finish_transfer(wb_served[Width+12], wb_served[Width+:12], word_t'(wb_served));
    end
  end

  // The plain bus, as docs/hardware/drivers.md specifies it.

  logic plain_waited;
  logic [Width+12:0] plain_request;
  word_t on_its_way;
  assign ready = go[0];
  assign error = cs && ready ? address >= 16 : noise[4];
  assign read_data = word_at(address, cs && ready);

  always @(posedge clk) begin
    plain_waited <= cs && !ready;
    plain_request <= {we, address, write_data};
    {late_data, on_its_way} <= {on_its_way, read_data};
    if (rst) begin
      transfers <= 0;
    end else begin
      if (plain_waited && !(cs && plain_request == {we, address, write_data})) $error("must hold");
      if (cs && ready) finish_transfer(we, address, write_data);
    end
  end

endmodule
