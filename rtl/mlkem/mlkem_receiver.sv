// Puts a command's operands into the store.
module mlkem_receiver
  import mlkem_pkg::*;
(
    input logic       clk_i,
    input logic       clear_i,
    input operation_e operation_i,
    input index_t     last_i,

    output transfer_t write_o,
    input  logic      completes_i
);

  cursor_t cursor;
  loop_t loop;
  region_t region;

  always_comb begin
    {loop, region} = {Stop, region_t'(0)};
    unique case (operation_i)
      Keygen, DecapsSeed:
      case (cursor.step)
        0: {loop, region} = {Once, SeedD};
        1: {loop, region} = {Once, SeedZ};
        2: if (operation_i == DecapsSeed) {loop, region} = vector(VectorU);
        3: {loop, region} = {Once, PolynomialV};
        default: ;
      endcase
      Encaps:
      case (cursor.step)
        0: {loop, region} = vector(VectorT);
        1: {loop, region} = {Once, Rho};
        2: {loop, region} = {Once, Message};
        default: ;
      endcase
      Decaps:
      case (cursor.step)
        0: {loop, region} = vector(VectorU);
        1: {loop, region} = {Once, PolynomialV};
        2: {loop, region} = vector(VectorS);
        3: {loop, region} = vector(VectorT);
        4: {loop, region} = {Once, Rho};
        5: {loop, region} = {Once, StoredHash};
        6: {loop, region} = {Once, SeedZ};
        default: ;
      endcase
    endcase
  end

  function automatic logic [$bits(loop_t)+$bits(region_t)-1:0] vector(region_t first);
    return {rows(last_i), element(first, cursor.row)};
  endfunction

  logic unused_busy, unused_finished, unused_column;
  assign unused_column = ^cursor.column;

  mlkem_sequencer #(
      .job_t(region_t)
  ) u_sequencer (
      .clk_i,
      .restart_i (clear_i),
      .cursor_o  (cursor),
      .loop_i    (loop),
      .job_i     (region),
      .job_o     (write_o.region),
      .start_o   (write_o.start),
      .busy_o    (unused_busy),
      .done_i    (completes_i),
      .finished_o(unused_finished)
  );

endmodule
