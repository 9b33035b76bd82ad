// A rule for Yosys's techmap. It leaves of a RAM only its pins, each a cell of ram_pins.lib.
module \$mem_v2 (
    RD_CLK, RD_EN, RD_ARST, RD_SRST, RD_ADDR, RD_DATA, WR_CLK, WR_EN, WR_ADDR, WR_DATA
);
  parameter MEMID = "", SIZE = 1, OFFSET = 0, ABITS = 1, WIDTH = 1, INIT = 0;
  parameter RD_PORTS = 1, RD_CLK_ENABLE = 0, RD_CLK_POLARITY = 0, RD_WIDE_CONTINUATION = 0;
  parameter RD_TRANSPARENCY_MASK = 0, RD_COLLISION_X_MASK = 0, RD_CE_OVER_SRST = 0;
  parameter RD_ARST_VALUE = 0, RD_SRST_VALUE = 0, RD_INIT_VALUE = 0;
  parameter WR_PORTS = 1, WR_CLK_ENABLE = 0, WR_CLK_POLARITY = 0, WR_WIDE_CONTINUATION = 0;
  parameter WR_PRIORITY_MASK = 0;

  input [RD_PORTS-1:0] RD_CLK, RD_EN, RD_ARST, RD_SRST;
  input [RD_PORTS*ABITS-1:0] RD_ADDR;
  output [RD_PORTS*WIDTH-1:0] RD_DATA;
  input [WR_PORTS-1:0] WR_CLK;
  input [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA;
  input [WR_PORTS*ABITS-1:0] WR_ADDR;

  // Only a memory that does everything at rising edges is a RAM. Any other becomes logic.
  localparam ReadsAtEdges = &RD_CLK_ENABLE && &RD_CLK_POLARITY;
  localparam WritesAtEdges = WR_PORTS == 0 || (&WR_CLK_ENABLE && &WR_CLK_POLARITY);
  wire _TECHMAP_FAIL_ = !(ReadsAtEdges && WritesAtEdges);

  genvar i;
  for (i = 0; i < RD_PORTS * WIDTH; i = i + 1) begin : read_data
    ram_output ram_pin (.C(RD_CLK[i/WIDTH]), .Q(RD_DATA[i]));
  end
  for (i = 0; i < RD_PORTS * ABITS; i = i + 1) begin : read_address
    (* keep *) ram_input ram_pin (.C(RD_CLK[i/ABITS]), .D(RD_ADDR[i]));
  end
  for (i = 0; i < RD_PORTS; i = i + 1) begin : read_enable
    (* keep *) ram_input ram_pin (.C(RD_CLK[i]), .D(RD_EN[i]));
  end
  for (i = 0; i < RD_PORTS; i = i + 1) begin : read_reset
    (* keep *) ram_input ram_pin (.C(RD_CLK[i]), .D(RD_SRST[i]));
  end
  for (i = 0; i < WR_PORTS * WIDTH; i = i + 1) begin : write_data
    (* keep *) ram_input ram_pin (.C(WR_CLK[i/WIDTH]), .D(WR_DATA[i]));
  end
  for (i = 0; i < WR_PORTS * ABITS; i = i + 1) begin : write_address
    (* keep *) ram_input ram_pin (.C(WR_CLK[i/ABITS]), .D(WR_ADDR[i]));
  end
  for (i = 0; i < WR_PORTS * WIDTH; i = i + 1) begin : write_enable
    (* keep *) ram_input ram_pin (.C(WR_CLK[i/WIDTH]), .D(WR_EN[i]));
  end
endmodule
