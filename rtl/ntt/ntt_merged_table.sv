// Twiddle factors with phi merged in. Entry 2^layer + block is R psi^rev(that), for a root psi of
// twice the table's length; so a table starts with the tables of all shorter transforms. The
// inverses of a layer's factors are the same factors, negated and in reverse.
//
// A ROM holds the tables of three moduli, and a RAM the one that was loaded for any other.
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
    input residue_t [2*Butterflies-1:0] write_data_i,  // a cycle after those two

    output residue_t [Butterflies-1:0] factors_o,  // a cycle after the request
    output logic     [Butterflies-1:0] negate_o
);

  localparam int LineEntries = 2 * Butterflies;
  localparam int LineBits = $clog2(LineEntries);

  localparam int RamLines = 2 ** $bits(index_t) / LineEntries;

  // Longest first, so that each table starts at a multiple of its length.
  localparam int BuiltIn = 3;
  localparam int Moduli[BuiltIn] = '{12289, 7681, 3329};
  localparam int Roots[BuiltIn] = '{1945, 62, 17};
  localparam int LogLengths[BuiltIn] = '{10, 8, 7};
  localparam int Starts[BuiltIn+1] = '{0, 1024, 1280, 1408};
  localparam int RomLines = Starts[BuiltIn] / LineEntries;

  typedef residue_t [LineEntries-1:0] line_t;
  typedef line_t rom_t[RomLines];
  typedef logic [$clog2(RomLines)-1:0] rom_address_t;
  typedef logic [$clog2(RamLines)-1:0] ram_address_t;

  function automatic rom_t built_in_tables();
    rom_t lines;
    for (int t = 0; t < BuiltIn; t++) begin
      int factor = times_r(1, Moduli[t]);
      for (int i = 0; i < 2 ** LogLengths[t]; i++) begin
        int entry = Starts[t] + int'(reversed(index_t'(i), LogLengths[t]));
        lines[entry/LineEntries][entry%LineEntries] = residue_t'(factor);
        factor = factor * Roots[t] % Moduli[t];
      end
    end
    return lines;
  endfunction

  const rom_t rom = built_in_tables();

  // The entries that the lanes want all lie in one line.
  index_t [Butterflies-1:0] entries;
  logic [Butterflies-1:0] negate;

  always_comb begin
    for (int lane = 0; lane < Butterflies; lane++) begin
      automatic index_t own = request_i.first + index_t'(lane);
      automatic index_t block = block_of(request_i.inverse ? ~own : own, request_i.layer);
      automatic layer_t last_layer = ring_i.layers - 1'b1;
      entries[lane] = request_i.transform ? index_t'(1) << request_i.layer | block
                                          : index_t'(1) << last_layer | own >> 1;
      negate[lane] = request_i.transform ? request_i.inverse : own[0];
    end
  end

  logic built_in;
  rom_address_t rom_address;

  always_comb begin
    built_in = 1'b0;
    rom_address = '0;
    for (int t = 0; t < BuiltIn; t++) begin
      automatic int entry = Starts[t] | int'(entries[0]) & (2 ** LogLengths[t] - 1);
      if (int'(ring_i.q) == Moduli[t]) begin
        {built_in, rom_address} = {1'b1, rom_address_t'(entry >> LineBits)};
      end
    end
  end

  logic write_q, built_in_q;
  ram_address_t write_address_q, read_address[1];
  line_t rom_line_q, line;
  logic [$bits(line_t)-1:0] ram_line[1];
  logic [Butterflies-1:0][LineBits-1:0] places_q;
  assign read_address[0] = ram_address_t'(entries[0] >> LineBits);

  ram #(
      .Width($bits(line_t)),
      .Depth(RamLines)
  ) u_loaded (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i,
      .read_address_i (read_address),
      .read_data_o    (ram_line)
  );

  always_ff @(posedge clk_i) begin
    write_q         <= write_i;
    write_address_q <= ram_address_t'(write_line_i);
    rom_line_q      <= rom[rom_address];
    built_in_q      <= built_in;
    negate_o        <= negate;
    for (int lane = 0; lane < Butterflies; lane++) places_q[lane] <= LineBits'(entries[lane]);
  end

  assign line = built_in_q ? rom_line_q : ram_line[0];
  always_comb for (int lane = 0; lane < Butterflies; lane++) factors_o[lane] = line[places_q[lane]];

  logic unused_inputs;
  assign unused_inputs = ^{ring_i.log_n, ring_i.q_inverse, write_line_i};

endmodule
