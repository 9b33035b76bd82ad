// One division step on a word of f and one of g, or of v and r, and the decisions that steer it.
module ntru_inverter_datapath
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Steps = 4  // in a batch, up to 4. Each costs five flip-flops
) (
    input logic clk_i,
    input logic clear_i,

    input logic [2:0]      top_field_i,  // coefficient n - 1 is trit 4 top_field_i of its word
    input inverter_order_t order_i,

    input  word_t   pivot_i,  // of f or v
    input  word_t   row_i,    // of g or r
    output update_t update_o
);

  typedef struct packed {
    logic  replace;
    trit_t g0;       // f's constant term is kept at 1
  } decision_t;

  typedef struct packed {
    decision_t [3:0] decisions;  // for each step of the batch
    trit_t [3:0]     carries;    // the trit that each one's shift moves into this word
    logic [11:0]     lead;       // f's degree less g's, less one, in two's complement
    trit_t           v_top;      // coefficient n - 1, which the next step moves round to the front
  } state_t;

  localparam bit Batches = Steps > 1;

  function automatic state_t decide(state_t state, logic [1:0] beat, trit_t g0);
    logic replace = !state.lead[11] && g0 != '0;
    state.decisions[beat] = '{replace: replace, g0: g0};
    state.lead = replace ? ~state.lead : state.lead + 1'b1;
    return state;
  endfunction

  state_t state_q, state_d;
  logic [1:0] beat;
  decision_t decision;
  assign beat = Batches ? order_i.beat : '0;
  assign decision = state_q.decisions[beat];

  word_t pivot, new_pivot, new_row;
  trit_t carry;

  always_comb begin
    {pivot, new_pivot, new_row, carry} = '0;
    if (order_i.active) begin
      pivot = order_i.on_f ? pivot_i : {pivot_i[61:0], state_q.carries[beat]};
      new_pivot = decision.replace ? scale_trits(row_i, decision.g0) : pivot;
      new_row = order_i.binary ? row_i ^ (pivot & {64{decision.g0[0]}})
                               : add_trits(row_i, scale_trits(pivot, negate_trit(decision.g0)));
      carry = pivot_i[63:62];
      if (order_i.on_f) {new_row, carry} = {state_q.carries[beat], new_row};
    end
  end

  always_comb begin
    state_d  = state_q;
    update_o = '0;
    if (order_i.active) begin
      if (Batches) begin
        update_o.changes[Pivot] = order_i.phase inside {Step, WriteRow, Rehearse};
        update_o.changes[Row] = update_o.changes[Pivot];
        update_o.registers[Pivot] = new_pivot;
        update_o.registers[Row] = new_row;
      end
      unique case (order_i.phase)
        ReadOperand: if (order_i.at_bottom) state_d = '0;
        StartG: update_o.write_data = row_i;
        StartF: update_o.write_data = order_i.at_top ? Ones >> {~top_field_i, 3'b110} : Ones;
        StartR: begin
          update_o.write_data = word_t'(order_i.at_bottom);
          if (order_i.at_bottom) state_d = decide(state_q, '0, row_i[1:0]);
        end
        Step: state_d.carries[beat] = carry;
        WritePivot: begin
          update_o.write_data = new_pivot;
          if (!order_i.on_f && order_i.at_top) state_d.v_top = new_pivot[8*top_field_i+:2];
        end
        WriteRow: begin
          update_o.write_data = new_row;
          if (order_i.last_word && order_i.on_f) state_d = decide(state_q, '0, new_row[1:0]);
          state_d.carries[beat] = carry;
          if (order_i.last_word) state_d.carries = {6'b0, order_i.on_f ? state_q.v_top : 2'b0};
        end
        Rehearse: begin
          if (Batches && !order_i.last_beat) state_d = decide(state_q, beat + 1'b1, new_row[1:0]);
        end
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) state_q <= clear_i ? '0 : state_d;

endmodule
