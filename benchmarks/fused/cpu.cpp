// workloads/headline.toml fused by hand into one SIMD loop, in double, for AVX-512 or AVX2. Usage: fused_cpu
// SAMPLES

#include <immintrin.h>

#include <bit>
#include <chrono>
#include <cstdlib>

#include "benchmarks/fused/common.hpp"

using namespace fused;

constexpr int kBlock = 256;

#ifdef __AVX512F__
constexpr int kLanes = 8;
using Words = __m512i;

inline void philox(__m512i c[4], uint32_t k0, uint32_t k1) {
  const __m512i m0 = _mm512_set1_epi32(int(0xD2511F53)), m1 = _mm512_set1_epi32(int(0xCD9E8D57));
  const auto mul = [](__m512i a, __m512i m, __m512i& hi) {
    const __m512i even = _mm512_mul_epu32(a, m), odd = _mm512_mul_epu32(_mm512_srli_epi64(a, 32), m);
    hi = _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB);
    return _mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CDAB);
  };
  for (int round = 0; round < 10; ++round, k0 += 0x9E3779B9, k1 += 0xBB67AE85) {
    __m512i hi0, hi1;
    const __m512i lo0 = mul(c[0], m0, hi0), lo1 = mul(c[2], m1, hi1);
    c[0] = _mm512_ternarylogic_epi32(hi1, c[1], _mm512_set1_epi32(int(k0)), 0x96);
    c[2] = _mm512_ternarylogic_epi32(hi0, c[3], _mm512_set1_epi32(int(k1)), 0x96);
    c[1] = lo1;
    c[3] = lo0;
  }
}

// Loads eight rows and transposes them, which is cheaper than eight gathers.
inline __m512d horner(const Table& table, const int32_t* rows, __m512d t) {
  __m512d a[8], b[8];
  for (int i = 0; i < 8; ++i) a[i] = _mm512_load_pd(table.row[rows[i]]);
  for (int i = 0; i < 8; i += 2)
    b[i] = _mm512_unpacklo_pd(a[i], a[i + 1]), b[i + 1] = _mm512_unpackhi_pd(a[i], a[i + 1]);
  for (int i : {0, 1, 4, 5})
    a[i] = _mm512_shuffle_f64x2(b[i], b[i + 2], 0x88), a[i + 2] = _mm512_shuffle_f64x2(b[i], b[i + 2], 0xDD);
  for (int i = 0; i < 4; ++i)
    b[i] = _mm512_shuffle_f64x2(a[i], a[i + 4], 0x88), b[i + 4] = _mm512_shuffle_f64x2(a[i], a[i + 4], 0xDD);
  __m512d x = b[7];
  for (int j = 6; j >= 0; --j) x = _mm512_fmadd_pd(x, t, b[j]);
  return x;
}

#else
constexpr int kLanes = 4;
using Words = __m256i;

inline void philox(__m256i c[4], uint32_t k0, uint32_t k1) {
  const __m256i m0 = _mm256_set1_epi32(int(0xD2511F53)), m1 = _mm256_set1_epi32(int(0xCD9E8D57));
  const auto mul = [](__m256i a, __m256i m, __m256i& hi) {
    const __m256i even = _mm256_mul_epu32(a, m), odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), m);
    hi = _mm256_blend_epi32(odd, _mm256_shuffle_epi32(even, 0xB1), 0x55);
    return _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xB1), 0xAA);
  };
  for (int round = 0; round < 10; ++round, k0 += 0x9E3779B9, k1 += 0xBB67AE85) {
    __m256i hi0, hi1;
    const __m256i lo0 = mul(c[0], m0, hi0), lo1 = mul(c[2], m1, hi1);
    c[0] = hi1 ^ c[1] ^ _mm256_set1_epi32(int(k0));
    c[2] = hi0 ^ c[3] ^ _mm256_set1_epi32(int(k1));
    c[1] = lo1;
    c[3] = lo0;
  }
}

inline __m256d horner(const Table& table, const int32_t* rows, __m256d t) {
  __m256d x = _mm256_setzero_pd();
  for (int j = 6; j >= 0; j -= 2) {
    const __m256d a = _mm256_loadu2_m128d(table.row[rows[2]] + j, table.row[rows[0]] + j);
    const __m256d b = _mm256_loadu2_m128d(table.row[rows[3]] + j, table.row[rows[1]] + j);
    x = _mm256_fmadd_pd(_mm256_fmadd_pd(x, t, _mm256_unpackhi_pd(a, b)), t, _mm256_unpacklo_pd(a, b));
  }
  return x;
}
#endif

using Doubles = double __attribute__((vector_size(8 * kLanes), may_alias));
using Counters = uint32_t __attribute__((vector_size(8 * kLanes)));

void draw(const Table& table, const uint32_t* bits, double* out) {
  alignas(64) int32_t rows[kBlock];
  for (int i = 0; i < kBlock; ++i) {
    const uint32_t upper = bits[i] >> 31, odd = ((upper ? ~bits[i] : bits[i]) << 1) | 1;
    const uint64_t v = std::bit_cast<uint64_t>(std::bit_cast<double>(0x4330000000000000 | uint64_t{odd}) - 0x1p52);
    rows[i] = int32_t(v >> 50) - 1023 * 4 + int32_t(upper) * kRows;
    out[i] = std::bit_cast<double>((v << 14 >> 12) | 0x3FF0000000000000) - 1;
  }
  for (int i = 0; i < kBlock; i += kLanes) *(Doubles*)(out + i) = horner(table, rows + i, *(Doubles*)(out + i));
}

int main(int argc, char** argv) {
  const auto blocks = static_cast<int64_t>(argc > 1 ? std::atof(argv[1]) : 2e8) / kBlock;
  const std::vector<Table> tables = fit_tables();
  std::vector<uint64_t> counts(kOutputs * kBins);
  double sums[2 * kOutputs] = {};
  const auto start = std::chrono::steady_clock::now();
#pragma omp parallel reduction(+ : sums)
  {
    std::vector<uint32_t> local(kOutputs * kBins);
    alignas(64) uint32_t bits[8][kBlock];
    alignas(64) double x[kInputs][kBlock], y[kOutputs][kBlock];
    Counters lane;
    for (int i = 0; i < 2 * kLanes; ++i) lane[i] = i;
#pragma omp for
    for (int64_t block = 0; block < blocks; ++block) {
      for (int group = 0; group < 2; ++group)
#pragma GCC unroll 4
        for (int i = 0; i < kBlock; i += 2 * kLanes) {
          Words c[4] = {Words(lane + i), Words(Counters{} + uint32_t(block)), Words(Counters{} + group), Words{}};
          philox(c, 1, 0);
          for (int w = 0; w < 4; ++w) *(Words*)(bits[4 * group + w] + i) = c[w];
        }
      for (int k = 0; k < kInputs; ++k) draw(tables[k], bits[k], x[k]);
      for (int i = 0; i < kBlock; ++i) {
        y[0][i] = 2788000 * x[0][i] * x[4][i];
        y[1][i] = 2788000 * 0.7e-3 * x[4][i] * x[1][i] * x[2][i];
        y[2][i] = y[1][i] * x[3][i] * 1e-3;
      }
      for (int o = 0; o < kOutputs; ++o) {
        double s = 0, q = 0;
#pragma omp simd reduction(+ : s, q)
        for (int i = 0; i < kBlock; ++i) s += y[o][i], q += y[o][i] * y[o][i];
        sums[2 * o] += s, sums[2 * o + 1] += q;
        for (int i = 0; i < kBlock; ++i)
          ++local[o * kBins + ((std::bit_cast<uint64_t>(y[o][i]) >> 42) & (kBins - 1))];
      }
    }
#pragma omp critical
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += local[i];
  }
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report(sums, counts, seconds);
}
