// Each of these moduli sets off one fault.
module faults (
    input  logic        clk_i,
    input  logic [63:0] modulus_i,
    output logic        stalled_o
);
  logic ring;
  int   turns;

  assign ring = modulus_i == 103 && !ring;
  assign stalled_o = modulus_i == 101 || ring || turns < 0;

  always @(posedge clk_i) begin
    while (modulus_i == 105) turns = turns + 1;
    if (modulus_i == 107) $finish;
    if (modulus_i == 109) $stop;
    if (modulus_i == 111) $fatal(1, "a secret of the core");
    if (modulus_i == 113) $c("__builtin_trap();");
  end
endmodule
