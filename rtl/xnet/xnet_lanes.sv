// The multiply-accumulate lanes of Figure 1, in banks.
//
// All banks but the last are alike, so synthesis maps one for all of them. Larger banks would
// simulate a little faster, and take longer to synthesize.
module xnet_lanes
  import xnet_pkg::*;
#(
    parameter int unsigned Lanes        = 1277,
    parameter int unsigned Beta         = 1,
    parameter int unsigned Gamma        = 4,
    parameter int unsigned SmallWidth   = 4,
    parameter int unsigned ModulusWidth = 14,
    parameter int unsigned SumWidth     = 14,
    parameter bit          Reduce       = 1'b1   // every sum mod q
) (
    input logic     clk_i,
    input logic     clear_i,
    input count_t   n_i,      // lanes from n up do not accumulate
    input modulus_t q_i,

    input logic                                       accumulate_i,
    input logic [Beta-1:0][Lanes-1:0][SmallWidth-1:0] selectors_i,
    input logic [ModulusWidth-1:0]                    multiples_i[Beta][2**SmallWidth],

    // Sums leave at the constant term. Zeros follow them, ready for the next row.
    input  logic                           drain_i,
    output logic [Gamma-1:0][SumWidth-1:0] sums_o
);

  localparam int unsigned BankLanes = 64;
  localparam int unsigned Banks = (Lanes + BankLanes - 1) / BankLanes;

  count_t full_banks;
  assign full_banks = n_i / count_t'(BankLanes);

  // The banks act a cycle late. While they do, the next sums to leave are still one place up.
  logic draining_q;
  always_ff @(posedge clk_i) draining_q <= drain_i;

  logic [1:0][Gamma-1:0][SumWidth-1:0] lowest_sums[Banks+1];
  assign lowest_sums[Banks] = '0;
  assign sums_o = lowest_sums[0][draining_q];

  for (genvar bank = 0; bank < Banks; bank++) begin : gen_bank
    localparam int unsigned First = bank * BankLanes;
    localparam int unsigned Size = bank < Banks - 1 ? BankLanes : Lanes - First;

    typedef logic [$clog2(Size + 1)-1:0] used_t;
    used_t used;
    always_comb begin
      if (full_banks > bank) used = used_t'(Size);
      else if (full_banks == bank) used = used_t'(n_i % count_t'(BankLanes));
      else used = '0;
    end

    logic [Beta-1:0][Size-1:0][SmallWidth-1:0] selectors;
    for (genvar k = 0; k < Beta; k++) begin : gen_selectors
      assign selectors[k] = selectors_i[k][First+:Size];
    end

    xnet_bank #(
        .Lanes       (Size),
        .Beta        (Beta),
        .Gamma       (Gamma),
        .SmallWidth  (SmallWidth),
        .ModulusWidth(ModulusWidth),
        .SumWidth    (SumWidth),
        .Reduce      (Reduce)
    ) u_bank (
        .clk_i,
        .clear_i,
        .q_i,
        .used_i     (used),
        .accumulate_i,
        .selectors_i(selectors),
        .multiples_i,
        .drain_i,
        .sums_i     (lowest_sums[bank+1][0]),
        .sums_o     (lowest_sums[bank])
    );
  end

endmodule
