// NTRU's three operations, as lists of instructions.
//
// Instructions start in order, each once its unit is free. So a product may run beside the side
// units' instructions around it, unless one is marked `then`, which waits for all before it.
module ntru_schedule
  import port_pkg::*;
  import ntru_pkg::*;
(
    input  opcode_t      opcode_i,
    input  logic         hrss_i,
    input  logic [4:0]   line_i,
    output instruction_t instruction_o
);

  // Wide polynomials take eight pages. Keys to sort take 16, so they start at Y and cover Z.
  localparam page_t A = 0, T = 8, Y = 16, Z = 24, U = 32, H = 40;
  // Packed ones take one. Inversion needs three spare pages, and the product mod 3 two.
  localparam page_t F = 48, F3 = 49, G = 50, R = 51, M = 52, Y2 = 53, Spare = 54;

  localparam instruction_t Skip = '{operation: Nothing, default: '0};

  function automatic instruction_t also(operation_e operation, page_t to, page_t a, page_t b = '0);
    return '{alone: 1'b0, to: to, b: b, a: a, operation: operation};
  endfunction

  function automatic instruction_t then(operation_e operation, page_t to, page_t a, page_t b = '0);
    return '{alone: 1'b1, to: to, b: b, a: a, operation: operation};
  endfunction

  // With u = 3g, or 3(x - 1)g for HRSS, and y = 1 / (u f): h = y u^2 and 1 / h = y f^2.
  function automatic instruction_t key_pair();
    unique case (line_i)
      0:       return also(Sample, F, T);
      1:       return hrss_i ? also(Orient, F, F) : also(Sort, Y, Y);
      2:       return also(hrss_i ? Sample : Untag, G, Y);
      3:       return hrss_i ? also(Orient, G, G) : Skip;
      4:       return also(Scale, U, G);
      5:       return then(MultiplyPacked, A, U, F);
      6:       return then(Parity, G, A);
      7:       return also(InvertMod2, Y2, G, Spare);
      8:       return also(InvertMod3, F3, F, Spare);
      // Four rounds of y = y (2 - a y) make 16 bits right.
      9:       return also(ResidualPacked, T, A, Y2);
      10:      return also(MultiplyPacked, Y, T, Y2);
      11:      return also(ResidualWide, T, A, Y);
      12:      return also(MultiplyWide, Z, T, Y);
      13:      return also(ResidualWide, T, A, Z);
      14:      return also(MultiplyWide, Y, T, Z);
      15:      return also(ResidualWide, T, A, Y);
      16:      return also(MultiplyWide, Z, T, Y);
      17:      return also(MultiplyWide, T, Z, U);
      18:      return also(MultiplyWide, H, T, U);
      19:      return also(MultiplyPacked, T, Z, F);
      20:      return also(MultiplyPacked, A, T, F);
      21:      return also(ReducePacked, F3, F3);
      22:      return then(ReduceWide, U, A);
      default: return then(Finish, '0, '0);
    endcase
  endfunction

  function automatic instruction_t encrypt();
    unique case (line_i)
      0:       return also(Sample, R, T);
      1:       return then(MultiplyPacked, A, H, R);
      2:       return hrss_i ? Skip : also(Sort, Y, Y);
      3:       return also(hrss_i ? Sample : Untag, M, Y);
      4:       return then(AddLift, H, M, A);
      default: return then(Finish, '0, '0);
    endcase
  endfunction

  // The ciphertext is at H, and 1 / h at U.
  function automatic instruction_t decrypt();
    unique case (line_i)
      0:       return also(MultiplyPacked, A, H, F);
      1:       return also(MultiplyMod3, Spare, A, F3);
      2:       return also(ReducePacked, M, Spare);
      3:       return also(SubtractLift, T, M, H);
      4:       return then(MultiplyWide, A, T, U);
      5:       return then(Check, R, A);
      default: return then(Finish, '0, '0);
    endcase
  endfunction

  always_comb begin
    unique case (opcode_i)
      OpKeyPair: instruction_o = key_pair();
      OpEncrypt: instruction_o = encrypt();
      default:   instruction_o = decrypt();
    endcase
  end

endmodule
