// The harness is compiled apart from the core, after a package `command_set_pkg` that
// models.py writes from the core's command set.
package harness_pkg;

  typedef logic [63:0] word_t;
  typedef logic [7:0] opcode_t;

  typedef struct packed {
    logic    has_operands;
    opcode_t opcode;
  } command_t;

  // The host lets a core take one command ahead of the one that it is answering.
  localparam logic [1:0] MostUnanswered = 2'd2;

endpackage
