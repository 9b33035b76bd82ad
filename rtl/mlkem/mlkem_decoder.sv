// Turns packed words into coefficients: it decompresses them, or samples noise from them.
module mlkem_decoder
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter int Lanes = 4
) (
    input logic clk_i,
    input logic clear_i,

    // These hold still until the last beat is out.
    input field_bits_t field_bits_i,
    input logic        noise_i,

    input  fetched_t fetched_i,
    output logic     take_o,

    input  logic                     wanted_i,
    output logic                     valid_o,   // DecoderCycles after wanted_i
    output coefficient_t [Lanes-1:0] beat_o     // zero unless valid
);

  localparam int MostBits = 11;

  logic window_valid, field_valid_q, cuts, unused_last;
  logic [Lanes*MostBits-1:0] window;
  assign unused_last = fetched_i.last;

  mlkem_unpacker #(
      .Lanes        (Lanes),
      .MostFieldBits(MostBits)
  ) u_unpacker (
      .clk_i,
      .clear_i,
      .field_bits_i,
      .word_i      (fetched_i.word),
      .word_valid_i(fetched_i.valid),
      .word_taken_o(take_o),
      .wanted_i,
      .cuts_o      (cuts),
      .valid_o     (window_valid),
      .window_o    (window)
  );

  // The transform cannot wait. The decoder's reader has the first claim on every bank.
  DecoderKeepsUp :
  assert property (@(posedge clk_i) disable iff (clear_i) cuts == wanted_i);

  always_ff @(posedge clk_i) begin
    field_valid_q <= window_valid && !clear_i;
    valid_o       <= field_valid_q && !clear_i;
  end

  function automatic logic [1:0] ones(logic [2:0] bits);
    return 2'(bits[0]) + 2'(bits[1]) + 2'(bits[2]);
  endfunction

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    // A field is a fraction of q, so all widths decompress alike once their top bits are in line.
    logic [MostBits-1:0] fraction_q;
    logic [2:0] plus, minus, noise_q;
    coefficient_t decompressed, noise;

    assign plus = field_bits_i == 6 ? window[6*lane+:3] : 3'(window[4*lane+:2]);
    assign minus = field_bits_i == 6 ? window[6*lane+3+:3] : 3'(window[4*lane+2+:2]);
    assign noise = noise_q[2] ? 12'(Q - 4) + 12'(noise_q[1:0]) : 12'(noise_q[1:0]);
    assign decompressed = 12'((23'(fraction_q) * 23'(Q) + 23'(2 ** (MostBits - 1))) >> MostBits);

    always_ff @(posedge clk_i) begin
      case (field_bits_i)
        1:       fraction_q <= {window[lane], 10'b0};
        4:       fraction_q <= {window[4*lane+:4], 7'b0};
        5:       fraction_q <= {window[5*lane+:5], 6'b0};
        10:      fraction_q <= {window[10*lane+:10], 1'b0};
        default: fraction_q <= window[11*lane+:11];
      endcase
      noise_q      <= 3'(ones(plus)) - 3'(ones(minus));
      beat_o[lane] <= noise_i ? noise : decompressed;
    end
  end

endmodule
