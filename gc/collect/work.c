#include "gc/collect/work.h"

#include <stdlib.h>
#include <string.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Packet *packets;
    Marker *idle, *all;
    unsigned busy;
    _Atomic bool assists_open;
} queue = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .changed = PTHREAD_COND_INITIALIZER};

static Packet *new_packet(void)
{
    Packet *packet = gc_reallocate(NULL, sizeof *packet);
    packet->count = 0;
    return packet;
}

static void enqueue(Packet *packet)
{
    pthread_mutex_lock(&queue.lock);
    packet->next = queue.packets;
    queue.packets = packet;
    pthread_mutex_unlock(&queue.lock);
    pthread_cond_signal(&queue.changed);
}

static void enqueue_tasks(const Task *tasks, size_t count)
{
    Packet *packet = new_packet();
    packet->count = count;
    memcpy(packet->tasks, tasks, count * sizeof *tasks);
    enqueue(packet);
}

void work_log(Packet **log, Task task)
{
    if (!*log)
        *log = new_packet();
    Packet *packet = *log;
    packet->tasks[packet->count++] = task;
    if (packet->count == PACKET_TASKS)
        work_flush(log);
}

void work_flush(Packet **log)
{
    if (*log)
        enqueue(*log);
    *log = NULL;
}

static Marker *borrow_locked(void)
{
    queue.busy++;
    Marker *marker = queue.idle;
    if (marker) {
        queue.idle = marker->next_idle;
        return marker;
    }
    marker = gc_zeroed(sizeof *marker);
    marker->live_words = gc_zeroed(gc_heap.range_bytes / REGION_BYTES * sizeof(uint32_t));
    marker->next = queue.all;
    queue.all = marker;
    return marker;
}

/* Unlocks the queue, which has a packet. */
static void refill_and_unlock(Marker *marker)
{
    Packet *packet = queue.packets;
    queue.packets = packet->next;
    pthread_mutex_unlock(&queue.lock);
    marker->count = packet->count;
    memcpy(marker->stack, packet->tasks, packet->count * sizeof(Task));
    free(packet);
}

static Marker *start_and_unlock(bool allowed)
{
    if (!allowed || !queue.packets) {
        pthread_mutex_unlock(&queue.lock);
        return NULL;
    }
    Marker *marker = borrow_locked();
    refill_and_unlock(marker);
    return marker;
}

Marker *work_await_marker(void)
{
    pthread_mutex_lock(&queue.lock);
    while (!queue.packets && queue.busy)
        pthread_cond_wait(&queue.changed, &queue.lock);
    return start_and_unlock(true);
}

Marker *work_try_marker(void)
{
    if (!atomic_load_explicit(&queue.assists_open, memory_order_relaxed))
        return NULL;
    pthread_mutex_lock(&queue.lock);
    return start_and_unlock(queue.assists_open && queue.busy <= 2 * gc_heap.config.processors);
}

Marker *work_borrow_marker(void)
{
    pthread_mutex_lock(&queue.lock);
    Marker *marker = borrow_locked();
    pthread_mutex_unlock(&queue.lock);
    return marker;
}

void work_return_marker(Marker *marker)
{
    /* Dealt out like cards, since the oldest tasks stand for the most work and several threads may want some.
     */
    size_t hands = gc_min(marker->count, MARKER_STACK_TASKS / PACKET_TASKS);
    for (size_t hand = 0; hand < hands; hand++) {
        Packet *packet = new_packet();
        for (size_t i = hand; i < marker->count; i += hands)
            packet->tasks[packet->count++] = marker->stack[i];
        enqueue(packet);
    }
    marker->count = 0;

    pthread_mutex_lock(&queue.lock);
    marker->next_idle = queue.idle;
    queue.idle = marker;
    if (--queue.busy == 0)
        pthread_cond_broadcast(&queue.changed);
    pthread_mutex_unlock(&queue.lock);
}

bool work_refill(Marker *marker)
{
    pthread_mutex_lock(&queue.lock);
    if (!queue.packets) {
        pthread_mutex_unlock(&queue.lock);
        return false;
    }
    refill_and_unlock(marker);
    return true;
}

void work_spill(Marker *marker)
{
    size_t spilled = 0;
    for (; spilled < marker->count / 2; spilled += PACKET_TASKS)
        enqueue_tasks(marker->stack + spilled, PACKET_TASKS);
    marker->count -= spilled;
    memmove(marker->stack, marker->stack + spilled, marker->count * sizeof(Task));
}

void work_open_assists(bool open)
{
    pthread_mutex_lock(&queue.lock);
    queue.assists_open = open;
    pthread_mutex_unlock(&queue.lock);
}

bool work_is_finished(void)
{
    pthread_mutex_lock(&queue.lock);
    bool finished = !queue.packets && !queue.busy;
    pthread_mutex_unlock(&queue.lock);
    return finished;
}

uint32_t work_take_live_words(Ref region)
{
    size_t words = 0;
    for (Marker *marker = queue.all; marker; marker = marker->next) {
        words += marker->live_words[region_number(region)];
        marker->live_words[region_number(region)] = 0;
    }
    /* An object is counted twice if two threads scanned it, or it was found finalizable and then reachable.
     */
    return (uint32_t)gc_min(words, REGION_WORDS);
}

void work_take_discovered(RefList *list)
{
    for (Marker *marker = queue.all; marker; marker = marker->next) {
        while (marker->discovered.count)
            VECTOR_PUSH(list, VECTOR_POP(&marker->discovered));
    }
}
