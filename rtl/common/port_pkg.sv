// What every core's stream port has in common. docs/engines/port.md is the specification.
package port_pkg;

  typedef logic [63:0] word_t;
  typedef logic [7:0] opcode_t;

  // The first word of a command packet.
  typedef struct packed {
    logic [55:0] arguments;
    opcode_t     opcode;
  } command_t;

  // Every core answers these two. A command set's own opcodes start at 8'h10.
  localparam opcode_t OpDescribe = 8'h01;
  localparam opcode_t OpWipe = 8'h02;

  typedef enum logic [7:0] {
    StatusOk             = 8'd0,
    StatusUnknownCommand = 8'd1,
    StatusBadArgument    = 8'd2,
    StatusBadLength      = 8'd3
  } status_e;

  // The last word of a reply packet.
  typedef struct packed {
    logic [47:0] reserved;
    opcode_t     opcode;
    status_e     status;
  } reply_t;

endpackage
