// The hash functions of FIPS 202 that keccak_sponge offers.
package keccak_pkg;

  typedef logic [63:0] lane_t;
  localparam int StateLanes = 25;
  localparam int Rounds = 24;

  typedef enum logic [1:0] {
    Sha3_256,
    Sha3_512,
    Shake128,
    Shake256
  } hash_e;

  localparam int MostRateLanes = 21;
  typedef logic [4:0] lane_index_t;

  // The last lane of a block.
  function automatic lane_index_t last_lane(hash_e hash);
    unique case (hash)
      Sha3_512: return 8;
      Shake128: return 20;
      default:  return 16;
    endcase
  endfunction

  // The domain's bits, and the first bit of the padding.
  function automatic logic [7:0] first_padding_byte(hash_e hash);
    return hash inside {Shake128, Shake256} ? 8'h1f : 8'h06;
  endfunction

  // Eight bytes of a message, the first lowest. A message ends with a piece of fewer, or of none.
  typedef struct packed {
    hash_e      hash;
    logic       last;
    logic [2:0] last_bytes;  // in the last piece, whose other bytes are zero
    logic       endless;     // in the last piece: the output may be longer than one block
    lane_t      bytes;
  } piece_t;

endpackage
