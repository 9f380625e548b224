#include <stdio.h>
#include <unistd.h>

#include "client.h"

static bool log_has(cl_program program, const char* text) {
  return strstr(ASK(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)->text, text);
}

/// Runs the program's kernel `k` over the ints 0 to 63, and returns the last.
static int result_of(cl_program program) {
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &status));
  cl_mem buffer = counting_buffer(64);
  set_memory(kernel, 0, buffer);
  launch(kernel, 64);
  CHECK(was_split());
  const int result = int_at(buffer, 63);
  OK(clReleaseMemObject(buffer));
  OK(clReleaseKernel(kernel));
  OK(clReleaseProgram(program));
  return result;
}

/// Replaces a program by one loaded from its binary.
static cl_program reloaded(cl_program program) {
  size_t size = ASK(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)->number;
  unsigned char* binary = malloc(size);
  const unsigned char* bytes = binary;
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  OK(clReleaseProgram(program));
  program = MADE(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &status));
  --size;
  cl_int own = CL_SUCCESS;
  REFUSED(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, &own, &status),
          CL_INVALID_BINARY);
  EQUAL(own, CL_INVALID_BINARY);
  free(binary);
  return program;
}

static void failures_come_with_a_log(void) {
  cl_program program = from_source("kernel void k(global int* x) { x[0] = undeclared; }");
  EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
  CHECK(log_has(program, "undeclared"));
  EQUAL(ASK(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS)->small,
        CL_BUILD_ERROR);
  REFUSED(clCreateKernel(program, "k", &status), CL_INVALID_PROGRAM_EXECUTABLE);
  EQUAL(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
        CL_COMPILE_PROGRAM_FAILURE);
  CHECK(log_has(program, "undeclared"));
  EQUAL(clBuildProgram(program, 0, NULL, "\u2013Dundeclared=1", NULL, NULL),
        CL_INVALID_BUILD_OPTIONS);
  CHECK(log_has(program, "en dash"));
  OK(clBuildProgram(program, 0, NULL, "-Dundeclared=1", NULL, NULL));
  OK(clReleaseProgram(program));
}

static void a_binary_outlives_its_included_files(void) {
  char folder[] = "includes-XXXXXX", file[64], options[64];
  CHECK(mkdtemp(folder));
  snprintf(file, sizeof file, "%s/scale.h", folder);
  snprintf(options, sizeof options, "-I %s -D BIAS=4", folder);
  FILE* header = fopen(file, "w");
  CHECK(header && fputs("#define SCALE 3\n", header) >= 0 && fclose(header) == 0);
  cl_program program = from_source(
      "#include <scale.h>\n"
      "kernel void k(global int* x) { x[get_global_id(0)] = SCALE * x[get_global_id(0)] + BIAS; }");
  OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  CHECK(unlink(file) == 0 && rmdir(folder) == 0);
  program = reloaded(program);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  EQUAL(result_of(program), 3 * 63 + 4);
}

static cl_program compiled(const char* source, const char* options) {
  cl_program header =
      from_source("#pragma once\ntypedef struct { int i; } Id;\nint stride(Id id);");
  const char* name = "lib/step.h";
  cl_program program = from_source(source);
  OK(clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL));
  OK(clReleaseProgram(header));
  return program;
}

static void linked_units_keep_their_own_macros(void) {
  cl_program callee =
      compiled("#include \"lib/step.h\"\n#define OWN\nint stride(Id id) { return FACTOR * id.i; }",
               "-D FACTOR=2");
  cl_program parts[2] = {reloaded(MADE(clLinkProgram(context, 0, NULL, "-create-library", 1,
                                                     &callee, NULL, NULL, &status))),
                         compiled("#include <lib/step.h>\n#ifdef OWN\n#error\n#endif\n"
                                  "kernel void k(global int* x) {"
                                  "  Id id = {get_global_id(0)}; x[id.i] = stride(id) + FACTOR; }",
                                  "-DFACTOR=1000")};
  EQUAL(ASK(clGetProgramBuildInfo, parts[0], device, CL_PROGRAM_BINARY_TYPE)->number,
        CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EQUAL(result_of(MADE(clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status))),
        1126);

  cl_program twice[2] = {callee, callee};
  cl_program failed = clLinkProgram(context, 0, NULL, NULL, 2, twice, NULL, NULL, &status);
  EQUAL(status, CL_LINK_PROGRAM_FAILURE);
  CHECK(log_has(failed, "redefinition"));
  OK(clReleaseProgram(failed));
  OK(clReleaseProgram(callee));
  for (int i = 0; i < 2; ++i) OK(clReleaseProgram(parts[i]));
}

void test_programs(void) {
  failures_come_with_a_log();
  a_binary_outlives_its_included_files();
  linked_units_keep_their_own_macros();
}
