// The control's stages. Those from Setup to Close are 0 to 6 of O'Rourke and Sunar's section 4.3,
// and the steps are those of their unified algorithm.
package compact_pkg;

  typedef enum logic [3:0] {
    Invert,      // derives m' = -1 / m[0], a bit in each cycle
    Setup,       // also zeroes c's last RAM word
    Open,        // step 2: S = a[0] b[j] + c[0]
    Quotient,    // step 3: U = S m'
    Cancel,      // steps 4 and 5: column 0, whose low word is zero
    Accumulate,  // steps 7 and 9: columns 1 to N
    Write,       // step 8; when pipelined, a part of Accumulate
    Close,       // step 11; likewise
    Pad,         // writes c[N], if c's last RAM word has room for it
    Fetch,
    Emit         // hands c to the shell
  } stage_e;

  // Cycles from a column's words leaving the RAMs to its result entering one, in compact_pipeline.
  localparam int PipelineDelay = 2;

  function automatic logic [1:0] mod_3(logic [2:0] value);
    logic [7:0][1:0] residues = {2'd1, 2'd0, 2'd2, 2'd1, 2'd0, 2'd2, 2'd1, 2'd0};
    return residues[value];
  endfunction

endpackage
