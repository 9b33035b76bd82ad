// The passes between packed and wide polynomials, a group of four coefficients at a time: sampling,
// reduction mod Phi, HRSS's lift, and decryption's checks. See docs/engines/ntru-commands.md.
//
// As a group enters the datapath, the one before it leaves.
module ntru_converter_sequencer
  import ntru_pkg::*;
  import ntru_units_pkg::*;
(
    input logic         active_i,
    input instruction_t job_i,
    input index_t       n_i,
    input control_t     control_i,

    output move_t            move_o,
    output converter_order_t order_o
);

  typedef enum logic [2:0] {
    ReadLast,
    KeepLast,
    ReadPacked,
    ReadKeys,  // four keys fill two words, and this is the first
    ReadWide,  // or, with no wide operand, wait for the packed word
    Shift,
    Flush
  } phase_e;

  typedef struct packed {
    logic [ControlBits-12:0] spare;

    logic [7:0] group;  // that enters next
    phase_e     phase;
  } state_t;

  state_t now, next;
  operation_e operation;
  assign now = control_i;
  assign operation = job_i.operation;

  logic reads_wide;
  logic [7:0] leaving;
  index_t wide_word;
  assign reads_wide = is_lift(operation) || !reads_packed(operation);
  assign leaving = now.group - 1'b1;
  assign wide_word = operation == Untag ? index_t'({now.group, now.phase == ReadWide})
                                        : index_t'(now.group);

  function automatic phase_e first_phase(logic starts_packed_word);
    if (reads_packed(operation) && starts_packed_word) return ReadPacked;
    if (operation == Untag) return ReadKeys;
    return reads_wide ? ReadWide : Shift;
  endfunction

  always_comb begin
    next    = now;
    move_o  = '0;
    order_o = '0;
    if (active_i) begin
      move_o.target = now.phase inside {ReadPacked, ReadKeys} ? Trits : Fetched;
      unique case (now.phase)
        ReadLast: begin
          move_o.access = read(at(job_i.a, reads_packed(operation) ? n_i >> 5 : n_i >> 2));
          next.phase = KeepLast;
        end
        KeepLast: begin
          order_o.starts = 1'b1;
          next.phase = first_phase(1'b1);
        end
        ReadPacked: begin
          move_o.access = read(at(job_i.a, index_t'(now.group[7:3])));
          next.phase = ReadWide;
        end
        ReadKeys, ReadWide: begin
          if (reads_wide) begin
            move_o.access = read(at(is_lift(operation) ? job_i.b : job_i.a, wide_word));
          end
          next.phase = now.phase == ReadKeys ? ReadWide : Shift;
        end
        default: begin
          order_o.takes = now.phase == Shift;
          order_o.last  = now.phase == Flush;
          order_o.emits = order_o.last || now.group != '0;
          order_o.place = now.group[2:0];
          if (order_o.emits && writes_wide(operation)) begin
            move_o.access = write(at(job_i.to, index_t'(leaving)));
          end else if (order_o.last || (order_o.emits && now.group[2:0] == '0)) begin
            move_o.access = write(at(job_i.to, index_t'(leaving[7:3])));
          end
          next.group  = now.group + 1'b1;
          next.phase  = now.group == n_i[9:2] ? Flush : first_phase(&now.group[2:0]);
          move_o.done = order_o.last;
        end
      endcase
      move_o.control = next;
    end
  end

  logic unused_alone;
  assign unused_alone = job_i.alone;

endmodule
