// Twiddle factors with phi merged in. Entry 2^layer + block is R psi^rev(that), for a root psi of
// twice the table's length; so a table starts with the tables of all shorter transforms. The
// inverses of a layer's factors are the same factors, negated and in reverse.
module ntt_merged_table
  import ntt_pkg::*;
#(
    parameter int Butterflies = 8
) (
    input logic clk_i,

    input ring_t            ring_i,
    input twiddle_request_t request_i,  // with no transform, for each pair's gamma

    input logic                         write_i,
    input index_t                       write_line_i,
    input residue_t [2*Butterflies-1:0] write_data_i,

    output residue_t [Butterflies-1:0] factors_o,  // a cycle after the request
    output logic     [Butterflies-1:0] negate_o
);

  localparam int LineEntries = 2 * Butterflies;
  localparam int LineBits = $clog2(LineEntries);

  // A loaded table has the first 1,024 entries, and the built-in ones follow.
  localparam int BuiltIn = 3;
  localparam int Moduli[BuiltIn] = '{12289, 7681, 3329};
  localparam int Roots[BuiltIn] = '{1945, 62, 17};
  localparam int LogLengths[BuiltIn] = '{10, 8, 7};
  localparam int Starts[BuiltIn+1] = '{1024, 2048, 2304, 2432};
  localparam int Lines = Starts[BuiltIn] / LineEntries;

  residue_t [LineEntries-1:0] lines_q[Lines];

  initial begin
    for (int t = 0; t < BuiltIn; t++) begin
      automatic int factor = times_r(1, Moduli[t]);
      for (int i = 0; i < 2 ** LogLengths[t]; i++) begin
        automatic int entry = Starts[t] + int'(reversed(index_t'(i), LogLengths[t]));
        lines_q[entry/LineEntries][entry%LineEntries] = residue_t'(factor);
        factor = factor * Roots[t] % Moduli[t];
      end
    end
  end

  // The entries that the lanes want all lie in one line.
  index_t [Butterflies-1:0] entries;
  logic [Butterflies-1:0] negate;
  logic [11:0] start;

  always_comb begin
    for (int lane = 0; lane < Butterflies; lane++) begin
      automatic index_t own = request_i.first + index_t'(lane);
      automatic index_t block = block_of(request_i.inverse ? ~own : own, request_i.layer);
      automatic layer_t last_layer = ring_i.layers - 1'b1;
      entries[lane] = request_i.transform ? index_t'(1) << request_i.layer | block
                                          : index_t'(1) << last_layer | own >> 1;
      negate[lane] = request_i.transform ? request_i.inverse : own[0];
    end
    start = '0;
    for (int t = 0; t < BuiltIn; t++) if (int'(ring_i.q) == Moduli[t]) start = 12'(Starts[t]);
  end

  typedef logic [$clog2(Lines)-1:0] line_t;

  residue_t [LineEntries-1:0] line_q;
  logic [Butterflies-1:0][LineBits-1:0] places_q;

  always_ff @(posedge clk_i) begin
    if (write_i) lines_q[line_t'(write_line_i)] <= write_data_i;
    line_q <= lines_q[line_t'((start+12'(entries[0]))>>LineBits)];
    for (int lane = 0; lane < Butterflies; lane++) places_q[lane] <= LineBits'(entries[lane]);
    negate_o <= negate;
  end

  always_comb for (int lane = 0; lane < Butterflies; lane++) factors_o[lane] = line_q[places_q[lane]];

  logic unused_inputs;
  assign unused_inputs = ^{ring_i.log_n, ring_i.q_inverse, write_line_i};

endmodule
