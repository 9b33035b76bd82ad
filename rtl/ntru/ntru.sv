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
  logic span_ok, set_ok;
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

  // A command spends its first cycle being checked, in which `store` also reads ahead.
  typedef enum logic [2:0] {
    Checking,
    Describing,
    Wiping,
    Loading,
    Storing,
    Computing
  } job_e;

  job_e job_q, job_d;
  always_comb begin
    unique case (command.opcode)
      OpDescribe: job_d = Describing;
      OpWipe:     job_d = Wiping;
      OpLoad:     job_d = Loading;
      OpStore:    job_d = Storing;
      default:    job_d = Computing;
    endcase
    if (!rst_ni || !running || done) job_d = Checking;
  end

  // Words moved, or instructions fetched.
  address_t count_q;
  logic counts, last_word;
  assign last_word = 16'(count_q) == fields[1] - 1'b1;

  // `wipe` skips the pages that are known to be clean. After a reset none is.
  logic [2**$bits(page_t)-1:0] dirty_q;
  page_t page;
  logic skips_page;
  assign page = page_t'(count_q >> 5);
  assign skips_page = job_q == Wiping && !dirty_q[page];

  always_ff @(posedge clk_i) begin
    job_q   <= job_d;
    count_q <= running ? (skips_page ? count_q | 11'd31 : count_q) + 11'(counts) : '0;
  end

  // The next instruction comes from the schedule, or for `run` from the port, a field to a byte.
  instruction_t scheduled, given, instruction_q;
  logic idle, is_run, fetches, instruction_valid_q, instruction_ready, finished;
  assign given = {operand[32], operand[29:24], operand[21:16], operand[13:8], operand[7:0]};
  assign idle = !rst_ni || job_q != Computing;
  assign is_run = command.opcode == OpRun;
  assign fetches = !instruction_valid_q && (!is_run || operand_valid);

  always_ff @(posedge clk_i) begin
    if (idle) begin
      instruction_valid_q <= 1'b0;
      instruction_q       <= '0;
    end else if (fetches) begin
      instruction_valid_q <= 1'b1;
      instruction_q       <= is_run ? given : scheduled;
    end else if (instruction_ready) begin
      instruction_valid_q <= 1'b0;
    end
  end

  ntru_schedule u_schedule (
      .opcode_i     (command.opcode),
      .hrss_i       (set.weight == '0),
      .line_i       (count_q[4:0]),
      .instruction_o(scheduled)
  );

  access_t processor_access, access;
  word_t processor_data, write_data, read_data[1];

  // Its registers are cleared between commands, so `wipe` has only the memory to see to.
  ntru_processor #(
      .Lanes        (Lanes),
      .Parallel     (Parallel != 0),
      .SharedControl(SharedControl != 0),
      .InverterSteps(InverterSteps),
      .SorterLayers (SorterLayers)
  ) u_processor (
      .clk_i,
      .clear_i            (idle),
      .set_i              (set),
      .instruction_i      (instruction_q),
      .instruction_valid_i(instruction_valid_q),
      .instruction_ready_o(instruction_ready),
      .finished_o         (finished),
      .access_o           (processor_access),
      .write_data_o       (processor_data),
      .read_data_i        (read_data[0]),
      .multiplying_o      (activity_o[1]),
      .multiplier_busy_o  (activity_o[2]),
      .side_busy_o        (activity_o[6:3])
  );

  assign operand_ready = job_q == Loading || (job_q == Computing && is_run && !instruction_valid_q);
  assign result_valid = job_q inside {Describing, Storing};
  assign result = job_q == Describing ? Description[count_q[0]] : read_data[0];

  address_t address;
  assign address = address_t'(fields[0]) + count_q;

  always_comb begin
    access = '0;
    counts = 1'b0;
    unique case (job_q)
      Describing: begin
        counts = result_ready;
        done   = counts && count_q[0];
      end
      Wiping: begin
        counts = 1'b1;
        access = '{valid: !skips_page, write: !skips_page, address: count_q};
        done   = &page && (skips_page || &count_q[4:0]);
      end
      Loading: begin
        counts = operand_valid;
        access = '{valid: counts, write: counts, address: address};
        done   = counts && last_word;
      end
      Storing: begin
        counts = result_ready;
        access = read(address + address_t'(counts));
        done   = counts && last_word;
      end
      Computing: begin
        counts = fetches;
        access = processor_access;
        done   = finished;
      end
      default: begin
        if (running && command.opcode == OpStore) access = read(address);
        done = running && status != StatusOk;
      end
    endcase
  end

  assign write_data = job_q == Computing ? processor_data : job_q == Loading ? operand : '0;

  // Reads and writes share one address, so this is a single-port memory.
  address_t bus_address[1];
  assign bus_address[0] = access.address;
  assign activity_o[0]  = access.valid;

  // A page is clean once `wipe` has written its last word.
  always_ff @(posedge clk_i) begin
    if (!rst_ni) dirty_q <= '1;
    else if (access.write) dirty_q[access.address[10:5]] <= !(job_q == Wiping && &count_q[4:0]);
  end

  ram #(
      .Depth(MemoryWords)
  ) u_memory (
      .clk_i,
      .write_i        (access.write),
      .write_address_i(access.address),
      .write_data_i   (write_data),
      .read_address_i (bus_address),
      .read_data_o    (read_data)
  );

  logic unused_arguments;
  assign unused_arguments = ^command.arguments[55:48];

endmodule
