// Where each region lies in the store.
//
// There are four banks, so that the units seldom want the same one, and a wipe clears them at
// once. Page i of a bank has polynomial i of a vector, so rank k uses only the first k pages.
package mlkem_layout_pkg;
  import mlkem_pkg::*;

  localparam int Banks = 4;

  typedef enum logic [1:0] {
    SecretBank,
    PublicBank,
    CipherBank,
    NoiseBank
  } bank_e;

  typedef struct packed {
    index_t     page;
    logic [5:0] word;
  } row_t;

  typedef struct packed {
    bank_e bank;
    row_t  row;
  } address_t;

  function automatic address_t at(bank_e bank, index_t page, logic [5:0] word);
    return '{bank, '{page, word}};
  endfunction

  function automatic address_t first_address(region_t region);
    index_t index = region[1:0];
    unique case (region & ~region_t'(3))
      VectorS:     return at(SecretBank, index, 0);
      VectorT:     return at(PublicBank, index, 0);
      VectorU:     return at(CipherBank, index, 0);
      VectorNoise: return at(NoiseBank, index, 0);
      RowNoise:    return at(NoiseBank, index, 24);
      default:     ;
    endcase
    case (region)
      LastNoise:    return at(NoiseBank, 0, 48);
      PolynomialV:  return at(CipherBank, 0, 44);
      Rho:          return at(PublicBank, 0, 48);
      KeyHash:      return at(PublicBank, 0, 52);
      StoredHash:   return at(PublicBank, 0, 56);
      SeedD:        return at(SecretBank, 0, 48);
      SeedZ:        return at(SecretBank, 0, 52);
      Coins:        return at(SecretBank, 0, 56);
      Message:      return at(SecretBank, 1, 48);
      SharedSecret: return at(SecretBank, 1, 52);
      default:      return at(SecretBank, 1, 56);
    endcase
  endfunction

endpackage
