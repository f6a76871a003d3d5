#include "views/frame/jobs.h"

#include <QCoreApplication>
#include <QPointer>

namespace rdmascope {
namespace {
constexpr qint64 slowAfterMs = 300;
}

Jobs::Jobs() {
    // More threads than cores, so that a long search does not hold up the details of a click.
    pool_.setMaxThreadCount(std::max(8, QThread::idealThreadCount()));
}

Jobs::~Jobs() {
    for (const auto& job : active_)
        job->progress.cancel();
    pool_.waitForDone();
}

void Jobs::waitUntilIdle() {
    QCoreApplication::processEvents();
    while (!idle()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents();
    }
}

void Jobs::whenIdle(QObject* receiver, std::function<void()> callback) {
    if (idle())
        callback();
    else
        connect(this, &Jobs::becameIdle, receiver, std::move(callback), Qt::SingleShotConnection);
}

void Jobs::postpone(QObject* receiver, std::function<void()> callback) {
    ++postponed_;
    const auto call = [this, receiver = QPointer(receiver), callback = std::move(callback)] {
        if (receiver)
            callback();
        --postponed_;
        announceIfIdle();
    };
    QMetaObject::invokeMethod(this, call, Qt::QueuedConnection);
}

std::optional<Jobs::Running> Jobs::slowJob() const {
    for (const auto& job : active_)
        if (job->slot && job->age.hasExpired(slowAfterMs))
            return Running{job->slot->activity_, job->progress.fraction()};
    return std::nullopt;
}

void Jobs::cancelSlowJobs() {
    for (const auto& job : active_)
        if (job->age.hasExpired(slowAfterMs))
            job->progress.cancel();
}

void Jobs::start(const std::shared_ptr<Job>& job, std::function<Delivery(Progress&)> work) {
    job->age.start();
    active_.push_back(job);
    pool_.start([this, job, work = std::move(work)] {
        Delivery delivery;
        QString error;
        try {
            job->progress.check();
            delivery = work(job->progress);
        } catch (const std::exception& problem) {
            if (!job->progress.cancelled())
                error = QString::fromUtf8(problem.what());
        }
        QMetaObject::invokeMethod(
            this, [this, job, delivery = std::move(delivery), error] { finish(job, delivery, error); },
            Qt::QueuedConnection);
    });
    emit started();
}

void Jobs::finish(const std::shared_ptr<Job>& job, const Delivery& delivery, const QString& error) {
    if (JobSlot* slot = std::exchange(job->slot, nullptr)) {
        slot->job_.reset();
        if (delivery)
            delivery();
        else if (slot->onStopped)
            slot->onStopped(error);
        else if (!error.isEmpty())
            emit failed(error);
    }
    std::erase(active_, job);
    announceIfIdle();
}

void Jobs::announceIfIdle() {
    if (idle())
        emit becameIdle();
}

void JobSlot::start(std::function<Jobs::Delivery(Progress&)> work) {
    cancel();
    job_ = std::make_shared<Jobs::Job>();
    job_->slot = this;
    jobs_.start(job_, std::move(work));
}

void JobSlot::cancel() {
    if (const auto job = std::exchange(job_, nullptr)) {
        job->slot = nullptr;
        job->progress.cancel();
    }
}

} // namespace rdmascope
