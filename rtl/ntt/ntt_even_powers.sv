// H-NTT's factors, from 1 KB with two read ports. It holds the even powers of phi: the first 256 as
// they are, since the rest are their negatives, and the first 256 inverses times R / n. A scaling
// pass also needs the odd powers, which each unit computes, MultiplierStages cycles ahead.
module ntt_even_powers
  import ntt_pkg::*;
(
    input logic clk_i,
    input logic enable_i,

    input ring_t            ring_i,
    input twiddle_request_t request_i,

    output residue_t [1:0][1:0] factors_o,  // for each unit and lane
    output logic     [1:0]      negate_o    // for each lane
);

  localparam int PhiInverse = power(PaperPhi, PaperQ - 2, PaperQ);

  localparam residue_t StepUp = residue_t'(times_r(PaperPhi, PaperQ));
  localparam residue_t StepDown = residue_t'(times_r(PhiInverse, PaperQ));

  typedef residue_t rom_t[512];

  function automatic rom_t even_powers();
    rom_t entries;
    int up = times_r(1, PaperQ);
    int down = times_r(PaperScale, PaperQ);
    for (int i = 0; i < 256; i++) begin
      entries[i] = residue_t'(up);
      entries[256+i] = residue_t'(down);
      up = up * PaperPhi % PaperQ * PaperPhi % PaperQ;
      down = down * PhiInverse % PaperQ * PhiInverse % PaperQ;
    end
    return entries;
  endfunction

  // On an FPGA this ROM goes into block RAM, where it costs no LUTs.
  (* rom_style = "block" *) const rom_t powers = even_powers();

  residue_t [1:0] even_q;

  // In a transform a port serves one lane of both units; in a scaling pass, both lanes of one.
  for (genvar port = 0; port < 2; port++) begin : g_port
    index_t exponent;
    logic [8:0] address;
    residue_t odd;
    residue_t [MultiplierStages-1:0] waiting_q;

    assign exponent =
        cyclic_exponent(request_i.first + index_t'(port), request_i.layer, request_i.inverse);
    assign address = request_i.transform ? {1'b0, exponent[8:1]}
                                         : {request_i.inverse, 1'(port), request_i.first[7:1]};

    always_ff @(posedge clk_i) begin
      even_q[port]   <= powers[address];
      negate_o[port] <= request_i.transform && exponent[9];
      waiting_q      <= {waiting_q[MultiplierStages-2:0], even_q[port]};
    end

    ntt_montgomery u_odd (
        .clk_i,
        .enable_i,
        .q_i        (residue_t'(ring_i.q)),
        .q_inverse_i(ring_i.q_inverse),
        .a_i        (even_q[port]),
        .b_i        (request_i.inverse ? StepDown : StepUp),
        .product_o  (odd)
    );

    assign factors_o[port] = request_i.transform ? even_q : {odd, waiting_q[MultiplierStages-1]};

    logic unused_low_bit;
    assign unused_low_bit = exponent[0];
  end

  logic unused_ring;
  assign unused_ring = ^{ring_i.layers, ring_i.log_n, ring_i.q[15]};

endmodule
