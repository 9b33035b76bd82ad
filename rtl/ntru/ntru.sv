// The NTRU co-processor of Lee et al. (2023): state machines round one memory, whose 64-bit bus
// serves one access a cycle. This module has the commands and the memory.
module ntru
  import port_pkg::*;
  import ntru_pkg::*;
#(
    // 1 to 8. Each has 8 multipliers and adders, and brings 16 registers.
    parameter int Alus = 4,
    // 1: the multiplier runs beside the other state machines (the paper's section 4.4).
    parameter int Parallel = 1,
    // 1: those others share their control registers (section 4.5).
    parameter int SharedControl = 1,
    // 1 to 4: the division steps that an inversion takes in one sweep over memory.
    parameter int InverterSteps = 4,
    // 2 or 3: the layers that a sort takes in one pass. The third brings 16 registers.
    parameter int SorterLayers = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  word_t in_tdata_i,
    input  logic  in_tlast_i,
    input  logic  in_tvalid_i,
    output logic  in_tready_o,

    output word_t out_tdata_o,
    output logic  out_tlast_o,
    output logic  out_tvalid_o,
    input  logic  out_tready_i,

    output logic [6:0] activity_o
);

  if (!(Alus inside {[1 : 8]} && Parallel inside {0, 1} && SharedControl inside {0, 1} &&
        InverterSteps inside {[1 : 4]} && SorterLayers inside {2, 3}))
  begin : g_bad_parameters
    $error("ntru takes Alus 1 to 8, Parallel 0 or 1, SharedControl 0 or 1, %s",
           "InverterSteps 1 to 4, and SorterLayers 2 or 3");
  end

  localparam int Lanes = 8 * Alus;
  localparam word_t Description[2] = '{word_t'(MaxN), word_t'(CoefficientBits)};

  command_t command;
  status_e status;
  word_t operand, result;
  logic running, done, operand_valid, operand_ready, result_valid, result_ready;

  command_port u_port (
      .*,
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (status),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(operand_ready),
      .result_i       (result),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready)
  );

  // The arguments are three 16-bit fields: an address and a length, or n, log2 q and the weight.
  logic [2:0][15:0] fields;
  set_t set;
  logic span_ok, set_ok, accepted, computing;
  assign fields = command.arguments[47:0];
  assign set = '{n: index_t'(fields[0]), q_bits: 4'(fields[1]), weight: 10'(fields[2])};
  assign span_ok = fields[1] != '0 && int'(fields[0]) + int'(fields[1]) <= MemoryWords;
  assign set_ok = fields[0] inside {[5 : 16'(MaxN)]} && fields[0][1:0] == 2'd1 &&
                  fields[1] inside {[2 : 16'(CoefficientBits)]} && fields[2] < fields[0];

  always_comb begin
    unique case (command.opcode)
      OpDescribe, OpWipe: status = StatusOk;
      OpLoad, OpStore: status = span_ok ? StatusOk : StatusBadArgument;
      OpKeyPair, OpEncrypt, OpDecrypt, OpRun: status = set_ok ? StatusOk : StatusBadArgument;
      default: status = StatusUnknownCommand;
    endcase
  end
  assign accepted = running && status == StatusOk;
  assign computing = accepted && command.opcode inside {[OpKeyPair : OpRun]};

  // Words moved, or instructions started. `store` spends its first cycle reading ahead.
  address_t count_q;
  logic primed_q, counts, last_word;
  assign last_word = 16'(count_q) == fields[1] - 1'b1;

  // `wipe` skips the pages that have not been written since the last one. A reset forgets nothing.
  logic [2**$bits(page_t)-1:0] written_q;
  page_t page;
  logic wiping, skips_page;
  assign wiping = accepted && command.opcode == OpWipe;
  assign page = page_t'(count_q >> 5);
  assign skips_page = wiping && !written_q[page];

  always_ff @(posedge clk_i) begin
    count_q  <= running ? (skips_page ? count_q | 11'd31 : count_q) + 11'(counts) : '0;
    primed_q <= running;
  end

  // `run` takes its instructions from the port, a field to a byte. The register that holds one
  // keeps the port's ready signal from depending on its data.
  instruction_t scheduled, given_q, instruction;
  logic given_valid_q, instruction_valid, instruction_ready, finished;
  assign instruction = command.opcode == OpRun ? given_q : scheduled;
  assign instruction_valid = computing && (command.opcode != OpRun || given_valid_q);

  always_ff @(posedge clk_i) begin
    if (!computing) begin
      given_valid_q <= 1'b0;
      given_q       <= '0;
    end else if (operand_ready && operand_valid) begin
      given_valid_q <= 1'b1;
      given_q <= {operand[32], operand[29:24], operand[21:16], operand[13:8], operand[7:0]};
    end else if (instruction_ready) begin
      given_valid_q <= 1'b0;
    end
  end

  ntru_schedule u_schedule (
      .opcode_i     (command.opcode),
      .hrss_i       (set.weight == '0),
      .line_i       (count_q[4:0]),
      .instruction_o(scheduled)
  );

  access_t processor_access, access;
  word_t read_data[1];

  // Its registers are cleared between commands, so `wipe` has only the memory to see to.
  ntru_processor #(
      .Lanes        (Lanes),
      .Parallel     (Parallel != 0),
      .SharedControl(SharedControl != 0),
      .InverterSteps(InverterSteps),
      .SorterLayers (SorterLayers)
  ) u_processor (
      .clk_i,
      .clear_i            (!computing),
      .set_i              (set),
      .instruction_i      (instruction),
      .instruction_valid_i(instruction_valid),
      .instruction_ready_o(instruction_ready),
      .finished_o         (finished),
      .access_o           (processor_access),
      .read_data_i        (read_data[0]),
      .multiplying_o      (activity_o[1]),
      .multiplier_busy_o  (activity_o[2]),
      .side_busy_o        (activity_o[6:3])
  );

  assign operand_ready = accepted && (command.opcode == OpLoad ||
                                      (command.opcode == OpRun && !given_valid_q));
  assign result_valid = accepted && (command.opcode == OpDescribe ||
                                     (command.opcode == OpStore && primed_q));
  assign result = command.opcode == OpDescribe ? Description[count_q[0]] : read_data[0];

  address_t address;
  assign address = address_t'(fields[0]) + count_q;

  always_comb begin
    access = '0;
    counts = 1'b0;
    done   = running;
    if (accepted) begin
      unique case (command.opcode)
        OpDescribe: begin
          counts = result_ready;
          done   = counts && count_q[0];
        end
        OpWipe: begin
          counts = 1'b1;
          if (!skips_page) access = write(count_q, '0);
          done = &page && (skips_page || &count_q[4:0]);
        end
        OpLoad: begin
          counts = operand_valid;
          if (counts) access = write(address, operand);
          done = counts && last_word;
        end
        OpStore: begin
          counts = result_valid && result_ready;
          access = read(address + address_t'(counts));
          done   = counts && last_word;
        end
        default: begin
          counts = instruction_valid && instruction_ready;
          access = processor_access;
          done   = finished;
        end
      endcase
    end
  end

  // Reads and writes share one address, so this is a single-port memory.
  address_t bus_address[1];
  assign bus_address[0] = access.address;
  assign activity_o[0]  = access.valid;

  always_ff @(posedge clk_i) begin
    if (access.write) written_q[access.address[10:5]] <= !(wiping && &count_q[4:0]);
  end

  ram #(
      .Depth(MemoryWords)
  ) u_memory (
      .clk_i,
      .write_i        (access.write),
      .write_address_i(access.address),
      .write_data_i   (access.data),
      .read_address_i (bus_address),
      .read_data_o    (read_data)
  );

  logic unused_arguments;
  assign unused_arguments = ^command.arguments[55:48];

endmodule
