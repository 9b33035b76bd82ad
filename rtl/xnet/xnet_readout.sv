// Turns Gamma sums a cycle into a word of residues, with whatever reduction the lanes have left.
module xnet_readout
  import xnet_pkg::*;
#(
    parameter int unsigned Gamma        = 4,
    parameter int unsigned ModulusWidth = 14,
    parameter int unsigned Headroom     = 0,    // bits of a sum beyond those of a residue
    parameter bit          AnyModulus   = 1'b1
) (
    input logic        clk_i,
    input logic        clear_i,
    input modulus_t    q_i,
    input reciprocal_t reciprocal_i,

    input  logic                                        valid_i,
    output logic                                        ready_o,
    input  logic [Gamma-1:0][ModulusWidth+Headroom-1:0] sums_i,

    output logic            valid_o,
    input  logic            ready_i,
    output port_pkg::word_t word_o
);

  large_t [Gamma-1:0] residues;
  assign word_o = port_pkg::word_t'(residues);

  if (Headroom == 0) begin : gen_direct
    assign valid_o = valid_i;
    assign ready_o = ready_i;

    for (genvar i = 0; i < Gamma; i++) begin : gen_residue
      assign residues[i] = large_t'(sums_i[i]) & (AnyModulus ? '1 : q_i - 1'b1);
    end

    logic unused_inputs;
    assign unused_inputs = ^{clk_i, clear_i, reciprocal_i};
  end else begin : gen_barrett
    logic [1:0] valid_q;
    assign valid_o = valid_q[1];
    assign ready_o = ready_i || !valid_o;

    always_ff @(posedge clk_i) begin
      if (clear_i) valid_q <= '0;
      else if (ready_o) valid_q <= {valid_q[0], valid_i};
    end

    // The lanes are cleared a cycle late, and until then still offer their sums.
    logic cleared_q;
    always_ff @(posedge clk_i) cleared_q <= clear_i;

    for (genvar i = 0; i < Gamma; i++) begin : gen_residue
      xnet_barrett #(
          .Width   (ModulusWidth),
          .Headroom(Headroom)
      ) u_barrett (
          .clk_i,
          .clear_i  (clear_i || cleared_q),
          .advance_i(ready_o),
          .q_i,
          .reciprocal_i,
          .sum_i    (sums_i[i]),
          .residue_o(residues[i])
      );
    end
  end

endmodule
