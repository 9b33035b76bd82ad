// What takes the place of a RAM, as a rule for Yosys's `techmap`, which fixes the names.
//
// With LOOSE, it can do all that the RAM can and more, so what is proved holds of the RAM.
// Without, it does only what the RAM can, so a failure that is found is the RAM's too.
(* techmap_celltype = "$mem_v2" *)
module memory_model (
    RD_CLK, RD_EN, RD_ARST, RD_SRST, RD_ADDR, RD_DATA, WR_CLK, WR_EN, WR_ADDR, WR_DATA
);
  parameter MEMID = "", SIZE = 1, OFFSET = 0, ABITS = 1, WIDTH = 1, INIT = 1'bx;
  parameter RD_PORTS = 1, RD_CLK_ENABLE = 0, RD_CLK_POLARITY = 0, RD_WIDE_CONTINUATION = 0;
  parameter RD_TRANSPARENCY_MASK = 0, RD_COLLISION_X_MASK = 0, RD_CE_OVER_SRST = 0;
  parameter RD_ARST_VALUE = 0, RD_SRST_VALUE = 0, RD_INIT_VALUE = 0;
  parameter WR_PORTS = 1, WR_CLK_ENABLE = 0, WR_CLK_POLARITY = 0, WR_WIDE_CONTINUATION = 0;
  parameter WR_PRIORITY_MASK = 0;

  input [RD_PORTS-1:0] RD_CLK, RD_EN, RD_ARST, RD_SRST;
  input [RD_PORTS*ABITS-1:0] RD_ADDR;
  output reg [RD_PORTS*WIDTH-1:0] RD_DATA;
  input [WR_PORTS-1:0] WR_CLK;
  input [WR_PORTS*ABITS-1:0] WR_ADDR;
  input [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA;

  // Yosys builds any other kind of memory of flip-flops.
  localparam Plain = RD_CLK_ENABLE == 0 && &WR_CLK_ENABLE && &WR_CLK_POLARITY;
  integer r, w, k;

`ifdef LOOSE
  // A read gives any word at all, unless it repeats the last one with no write to that address.
  wire _TECHMAP_FAIL_ = !Plain;

  wire [RD_PORTS*WIDTH-1:0] any_word = $anyseq;
  reg  [RD_PORTS*WIDTH-1:0] word_q = 0;
  reg  [RD_PORTS*ABITS-1:0] address_q = 0;
  reg [RD_PORTS-1:0] kept_q = 0, kept_d;

  always @* begin
    for (r = 0; r < RD_PORTS; r = r + 1) begin
      if (kept_q[r] && RD_ADDR[r*ABITS+:ABITS] == address_q[r*ABITS+:ABITS])
        RD_DATA[r*WIDTH+:WIDTH] = word_q[r*WIDTH+:WIDTH];
      else RD_DATA[r*WIDTH+:WIDTH] = any_word[r*WIDTH+:WIDTH];

      kept_d[r] = 1;
      for (w = 0; w < WR_PORTS; w = w + 1) begin
        if (|WR_EN[w*WIDTH+:WIDTH] && WR_ADDR[w*ABITS+:ABITS] == RD_ADDR[r*ABITS+:ABITS])
          kept_d[r] = 0;
      end
    end
  end

  always @(posedge WR_CLK[0]) {word_q, address_q, kept_q} <= {RD_DATA, RD_ADDR, kept_d};
`else
  // A few words are kept, at addresses that the solver chooses at the start. All others are zero,
  // and a run that would change one of those is abandoned.
  wire _TECHMAP_FAIL_ = !Plain || INIT !== {SIZE * WIDTH{1'bx}};
  localparam Kept = 8;

  reg chosen_q = 0;
  reg [Kept*ABITS-1:0] addresses_q = 0;
  wire [Kept*ABITS-1:0] any_addresses = $anyseq;
  wire [Kept*ABITS-1:0] addresses = chosen_q ? addresses_q : any_addresses;
  reg [Kept*WIDTH-1:0] words_q, words_d;
  reg [WR_PORTS-1:0] lost;
  reg [WIDTH-1:0] mask, ones;

  always @* begin
    RD_DATA = 0;
    for (r = 0; r < RD_PORTS; r = r + 1) begin
      for (k = 0; k < Kept; k = k + 1) begin
        if (RD_ADDR[r*ABITS+:ABITS] == addresses[k*ABITS+:ABITS])
          RD_DATA[r*WIDTH+:WIDTH] = words_q[k*WIDTH+:WIDTH];
      end
    end
  end

  integer port, word;
  always @* begin
    words_d = words_q;
    for (port = 0; port < WR_PORTS; port = port + 1) begin
      mask = WR_EN[port*WIDTH+:WIDTH];
      ones = WR_DATA[port*WIDTH+:WIDTH] & mask;
      lost[port] = |ones;
      for (word = 0; word < Kept; word = word + 1) begin
        if (WR_ADDR[port*ABITS+:ABITS] == addresses[word*ABITS+:ABITS]) begin
          words_d[word*WIDTH+:WIDTH] = words_d[word*WIDTH+:WIDTH] & ~mask | ones;
          lost[port] = 0;
        end
      end
    end
  end

  always @(posedge WR_CLK[0]) {chosen_q, addresses_q, words_q} <= {1'b1, addresses, words_d};

  always @* assume (lost == 0);
`endif
endmodule
