#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "btree/peers.hpp"
#include "common/forall.cuh"

namespace laurentia::btree {

template <class K>
void Peers<K>::thrust_lower_bound(Keys sorted, Keys queries, Rank* ranks, cudaStream_t stream) {
  thrust::lower_bound(thrust::cuda::par_nosync.on(stream), sorted.data(), sorted.data() + sorted.size(),
                      queries.data(), queries.data() + queries.size(), ranks);
}

template <class K>
void Peers<K>::thrust_upper_bound(Keys sorted, Keys queries, Rank* ranks, cudaStream_t stream) {
  thrust::upper_bound(thrust::cuda::par_nosync.on(stream), sorted.data(), sorted.data() + sorted.size(),
                      queries.data(), queries.data() + queries.size(), ranks);
}

template <class K>
void Peers<K>::values_at(Keys sorted, const K* values, Keys queries, const Rank* ranks, K missing, K* answers,
                         cudaStream_t stream) {
  forall<1>(OnGpu{stream}, 0, queries.size(), [=] __device__(std::size_t i) {
    answers[i] = ranks[i] < sorted.size() && sorted[ranks[i]] == queries[i] ? values[ranks[i]] : missing;
  });
}

template <class K>
void Peers<K>::subtract(std::span<Rank> from, const Rank* amounts, cudaStream_t stream) {
  forall<1>(OnGpu{stream}, 0, from.size(), [=] __device__(std::size_t i) { from[i] -= amounts[i]; });
}

template <class K>
void Peers<K>::gather(Keys table, Keys queries, K* answers, cudaStream_t stream) {
  forall<1>(OnGpu{stream}, 0, queries.size(), [=] __device__(std::size_t i) {
    const std::uint32_t scattered = static_cast<std::uint32_t>(__ldcs(&queries[i])) * 0x9e3779b1U;
    __stcs(answers + i, __ldg(&table[__umulhi(scattered, static_cast<std::uint32_t>(table.size()))]));
  });
}

template struct Peers<std::uint32_t>;
template struct Peers<std::uint64_t>;

}  // namespace laurentia::btree
