"""`lab export`: a core as a folder that an FPGA project can use without Ringmill."""
