#include "client.h"

enum { kWidth = 16, kHeight = 32, kPitch = 20 };
static const cl_image_format kFloats = {CL_RGBA, CL_FLOAT};
static const size_t kOrigin[] = {0, 0, 0};

static void a_kernel_samples_one_image_into_another(void) {
  static float rows[kHeight][kPitch][4];
  for (int i = 0; i < kHeight * kPitch; ++i) rows[i / kPitch][i % kPitch][0] = (float)i;
  cl_mem in = MADE(clCreateImage2D(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, &kFloats,
                                   kWidth, kHeight, sizeof rows[0], rows, &status));
  cl_mem out = MADE(
      clCreateImage2D(context, CL_MEM_WRITE_ONLY, &kFloats, kWidth, kHeight, 0, NULL, &status));
  cl_sampler sampler = MADE(
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &status));

  const size_t corner[] = {3, 5, 0}, one[] = {1, 1, 1}, size[] = {kWidth, kHeight, 1};
  size_t pitch = 0;
  float* mapped = MADE(clEnqueueMapImage(queue, in, CL_TRUE, CL_MAP_WRITE, corner, one, &pitch,
                                         NULL, NO_EVENTS, &status));
  CHECK(mapped == rows[5][3] && pitch == sizeof rows[0]);
  *mapped = -1;
  OK(clEnqueueUnmapMemObject(queue, in, mapped, NO_EVENTS));

  cl_kernel lift = build_kernel(
      "kernel void lift(read_only image2d_t in, write_only image2d_t out, sampler_t s) {"
      "  int2 p = (int2)(get_global_id(0), get_global_id(1));"
      "  write_imagef(out, p, read_imagef(in, s, (int2)(p.x, p.y + 1))); }",
      NULL, "lift");
  EQUAL(clSetKernelArg(lift, 1, sizeof(cl_mem), &in), CL_INVALID_ARG_VALUE);
  set_memory(lift, 0, in);
  set_memory(lift, 1, out);
  OK(clSetKernelArg(lift, 2, sizeof(cl_sampler), &sampler));
  OK(clReleaseSampler(sampler));
  const size_t local[] = {4, 4};
  OK(clEnqueueNDRangeKernel(queue, lift, 2, NULL, size, local, NO_EVENTS));
  CHECK(was_split());
  static float result[kHeight][kWidth][4];
  OK(clEnqueueReadImage(queue, out, CL_TRUE, kOrigin, size, 0, 0, result, NO_EVENTS));
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) EQUAL(result[y][x][0], rows[y + (y < kHeight - 1)][x][0]);
  }
  OK(clReleaseKernel(lift));
  OK(clReleaseMemObject(in));
  OK(clReleaseMemObject(out));
}

static void fills_and_copies_in_three_dimensions(void) {
  const cl_image_format format = {CL_BGRA, CL_UNORM_INT8};
  cl_mem image = MADE(clCreateImage3D(context, 0, &format, 4, 4, 4, 0, 0, NULL, &status));
  EQUAL(ASK(clGetImageInfo, image, CL_IMAGE_SLICE_PITCH)->number, 64);
  cl_mem buffer = counting_buffer(64);
  const size_t all[] = {4, 4, 4}, inner[] = {1, 1, 1}, two[] = {2, 2, 2}, last[] = {3, 3, 3};
  OK(clEnqueueCopyBufferToImage(queue, buffer, image, 0, kOrigin, all, NO_EVENTS));
  const float colour[] = {2, 0.2F, -1, 0.6F};
  OK(clEnqueueFillImage(queue, image, colour, inner, two, NO_EVENTS));
  OK(clEnqueueCopyImage(queue, image, image, inner, last, inner, NO_EVENTS));
  EQUAL(clEnqueueCopyImage(queue, image, image, inner, kOrigin, two, NO_EVENTS),
        CL_MEM_COPY_OVERLAP);
  EQUAL(clEnqueueFillImage(queue, image, colour, last, two, NO_EVENTS), CL_INVALID_VALUE);
  OK(clEnqueueCopyImageToBuffer(queue, image, buffer, kOrigin, all, 0, NO_EVENTS));
  const unsigned char bgra[] = {0, 51, 255, 153};
  int filled = 0;
  memcpy(&filled, bgra, sizeof filled);
  CHECK(int_at(buffer, 42) == filled && int_at(buffer, 63) == filled && int_at(buffer, 43) == 43);
  OK(clReleaseMemObject(image));
  OK(clReleaseMemObject(buffer));
}

static void an_image_on_a_buffer_shares_its_bytes(void) {
  const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
  cl_mem buffers[2], images[2];
  cl_kernel twice = build_kernel(
      "kernel void twice(read_only image1d_buffer_t in, write_only image1d_buffer_t out) {"
      "  int i = get_global_id(0); write_imagei(out, i, 2 * read_imagei(in, i)); }",
      NULL, "twice");
  for (int i = 0; i < 2; ++i) {
    buffers[i] = counting_buffer(128);
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 32, .buffer = buffers[i]};
    images[i] = MADE(clCreateImage(context, 0, &format, &description, NULL, &status));
    set_memory(twice, i, images[i]);
  }
  enqueue_add(queue, buffers[0], buffers[0], 1, 128, NO_EVENTS);
  launch(twice, 16);
  CHECK(int_at(buffers[1], 63) == 128 && int_at(buffers[1], 64) == 64);
  for (int i = 0; i < 2; ++i) {
    OK(clReleaseMemObject(images[i]));
    OK(clReleaseMemObject(buffers[i]));
  }
  OK(clReleaseKernel(twice));
}

static void bad_images_are_refused(void) {
  const cl_image_format nonsense = {1, 2}, packed = {CL_RGB, CL_UNORM_SHORT_565};
  REFUSED(clCreateImage2D(context, 0, &nonsense, 4, 4, 0, NULL, &status),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  REFUSED(clCreateImage2D(context, 0, &packed, 4, 4, 0, NULL, &status),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  REFUSED(clCreateImage2D(context, 0, &kFloats, 1 << 30, 4, 0, NULL, &status),
          CL_INVALID_IMAGE_SIZE);
  REFUSED(clCreateSampler(context, CL_TRUE, 7, CL_FILTER_LINEAR, &status), CL_INVALID_VALUE);
}

void test_images(void) {
  a_kernel_samples_one_image_into_another();
  fills_and_copies_in_three_dimensions();
  an_image_on_a_buffer_shares_its_bytes();
  bad_images_are_refused();
}
