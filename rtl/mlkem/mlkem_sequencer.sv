// Walks through a unit's program, and holds the job that the unit is doing.
//
// The cursor is a job ahead. A job waits by itself for its inputs, so the programs need no order
// between them, and no stall of the port or the sampler can put them out of step.
module mlkem_sequencer
  import mlkem_pkg::*;
#(
    parameter type job_t = logic
) (
    input logic clk_i,
    input logic restart_i,

    // The program, as a table.
    output cursor_t cursor_o,
    input  loop_t   loop_i,
    input  job_t    job_i,

    output job_t job_o,
    output logic start_o,    // in a job's first cycle
    output logic busy_o,
    input  logic done_i,
    output logic finished_o
);

  logic free, issue, advance;
  assign free = !busy_o || done_i;
  assign issue = free && !loop_i.stop && !loop_i.skip;
  assign advance = !loop_i.stop && (free || loop_i.skip);

  cursor_t next;
  always_comb begin
    next = cursor_o;
    if (cursor_o.column != loop_i.last_column) next.column = cursor_o.column + 1'b1;
    else if (cursor_o.row != loop_i.last_row) next = '{cursor_o.step, cursor_o.row + 1'b1, '0};
    else next = '{cursor_o.step + 1'b1, '0, '0};
  end

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      cursor_o   <= '0;
      job_o      <= '0;
      start_o    <= 1'b0;
      busy_o     <= 1'b0;
      finished_o <= 1'b0;
    end else begin
      if (advance) cursor_o <= next;
      if (free) job_o <= job_i;
      if (free) busy_o <= issue;
      start_o    <= issue;
      finished_o <= free && loop_i.stop;
    end
  end

endmodule
