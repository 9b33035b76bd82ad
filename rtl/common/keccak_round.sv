// One round of Keccak-f[1600]. Lane (x, y) has the index x + 5 y.
module keccak_round
  import keccak_pkg::*;
(
    input  lane_t state_i[StateLanes],
    output lane_t state_o[StateLanes],

    // The shift register that makes the round constants. It is 1 before the first round.
    input  logic [7:0] lfsr_i,
    output logic [7:0] lfsr_o
);

  // Step t of the walk from (1, 0) is rotated by the sum of 1 to t + 1.
  function automatic int rotation(int lane);
    int x = 1, y = 0, sum = 0, earlier_x;
    for (int t = 0; t < StateLanes - 1; t++) begin
      sum += t + 1;
      if (x + 5 * y == lane) return sum % 64;
      earlier_x = x;
      x = y;
      y = (2 * earlier_x + 3 * y) % 5;
    end
    return 0;
  endfunction

  function automatic lane_t rotate(lane_t lane, int by);
    return lane << by | lane >> (64 - by);
  endfunction

  lane_t parities[5], effects[5], moved[StateLanes], constant;

  for (genvar x = 0; x < 5; x++) begin : g_theta
    assign parities[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effects[x]  = parities[(x+4)%5] ^ rotate(parities[(x+1)%5], 1);
  end

  for (genvar lane = 0; lane < StateLanes; lane++) begin : g_lane
    localparam int X = lane % 5, Y = lane / 5;
    localparam int Rho = rotation(lane);
    localparam int Pi = Y + 5 * ((2 * X + 3 * Y) % 5);
    assign moved[Pi] = rotate(state_i[lane] ^ effects[X], Rho);

    lane_t chi;
    assign chi = moved[lane] ^ (~moved[(X+1)%5+5*Y] & moved[(X+2)%5+5*Y]);
    assign state_o[lane] = lane == 0 ? chi ^ constant : chi;
  end

  always_comb begin
    constant = '0;
    lfsr_o   = lfsr_i;
    for (int j = 0; j < 7; j++) begin
      constant[2**j-1] = lfsr_o[0];
      lfsr_o = {lfsr_o[6:0], 1'b0} ^ (lfsr_o[7] ? 8'h71 : 8'h00);
    end
  end

endmodule
